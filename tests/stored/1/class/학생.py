print(int(input()) % 800)
