"""Wrong: sends everyone to the nearest stair, however long it or its queue is."""

for number in range(1, int(input()) + 1):
    cells = {(r, c): int(value) for r in range(int(input())) for c, value in enumerate(input().split())}
    down = {cell: [0, 0, 0] for cell, value in cells.items() if value > 1}
    people = [cell for cell, value in cells.items() if value == 1]
    for walk, stair in sorted(min((abs(r - y) + abs(c - x), (y, x)) for y, x in down) for r, c in people):
        down[stair].append(max(walk + 1, down[stair][-3]) + cells[stair])
    print(f"#{number} {max(times[-1] for times in down.values())}")
