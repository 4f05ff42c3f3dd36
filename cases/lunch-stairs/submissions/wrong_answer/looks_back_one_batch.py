"""Wrong: takes it that the person three ahead never had to queue."""

from itertools import product


def finish(walks, length):
    walks.sort()
    if len(walks) > 3:
        return max(walks[-1], walks[-4] + length) + 1 + length
    return walks[-1] + 1 + length if walks else 0


for number in range(1, int(input()) + 1):
    grid = [list(map(int, input().split())) for _ in range(int(input()))]
    things = [(r, c, value) for r, row in enumerate(grid) for c, value in enumerate(row) if value]
    stairs = [thing for thing in things if thing[2] > 1]
    options = [[(s, abs(r - y) + abs(c - x)) for s, (y, x, _) in enumerate(stairs)] for r, c, v in things if v == 1]
    best = min(
        max(finish([walk for chosen, walk in plan if chosen == s], stairs[s][2]) for s in (0, 1))
        for plan in product(*options)
    )
    print(f"#{number} {best}")
