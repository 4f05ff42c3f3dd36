count = int(input())
items = list(map(int, input().split()))
print(max(sum(items[start:end]) for end in range(1, count + 1) for start in range(end)))
