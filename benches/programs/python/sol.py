input()
best, total = -1000, 0
for item in map(int, input().split()):
    total = max(total, 0) + item
    best = max(best, total)
print(best)
