"""Raises a deadline until everyone fits. A stair has three places at each multiple of its length before it."""


def fits(people, stairs, deadline):
    # How many of each stair's places, counting back from the deadline, each person is in time for.
    reach = []
    for r, c in people:
        reach.append([3 * ((deadline - abs(r - y) - abs(c - x) - 1) // length) for y, x, length in stairs])
    # Hall's condition: the last few places of both stairs must hold everyone who can take no other.
    for first in range(0, len(people), 3):
        for second in range(0, len(people) - first, 3):
            if sum(a <= first and b <= second for a, b in reach) > first + second:
                return False
    return True


for number in range(1, int(input()) + 1):
    people, stairs = [], []
    for r in range(int(input())):
        for c, value in enumerate(map(int, input().split())):
            if value == 1:
                people.append((r, c))
            elif value > 1:
                stairs.append((r, c, value))
    deadline = 4
    while not fits(people, stairs, deadline):
        deadline += 1
    print(f"#{number} {deadline}")
