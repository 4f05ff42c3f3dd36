"""Wrong: the timeline has 50 minutes, but ten people on one long stair can take longer."""

from functools import cache

MINUTES = 50


@cache
def finish(walks, length):
    descending = [0] * MINUTES
    end = 0
    for walk in walks:
        start = walk + 1
        while descending[start] == 3:
            start += 1
        end = start + length
        for minute in range(start, end):
            descending[minute] += 1
    return end


for number in range(1, int(input()) + 1):
    rows = [input().split() for _ in range(int(input()))]
    people = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == "1"]
    stairs = [(r, c, int(cell)) for r, row in enumerate(rows) for c, cell in enumerate(row) if int(cell) > 1]
    ends = []
    for y, x, length in stairs:
        groups = [()]
        for r, c in people:
            walk = abs(r - y) + abs(c - x)
            groups += [(*group, walk) for group in groups]
        ends.append([finish(tuple(sorted(group)), length) for group in groups])
    print(f"#{number} {min(map(max, ends[0], reversed(ends[1])))}")
