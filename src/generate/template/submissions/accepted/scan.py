input()
numbers = list(map(int, input().split()))
best = here = numbers[0]
for number in numbers[1:]:
    here = max(here + number, number)
    best = max(best, here)
print(best)
