"""What stays lit after a chase is linear in the first row, so match that row's two halves."""

n = int(input())
board = [int(input().replace(" ", ""), 2) for _ in range(n)]


def chase(rows, pressed):
    """What stays lit in the last row, and the presses made."""
    above = count = 0
    for row in rows:
        count += f"{pressed:b}".count("1")
        above, pressed = pressed, (row ^ above ^ pressed ^ pressed << 1 ^ pressed >> 1) & ((1 << n) - 1)
    return pressed, count


half = n // 2
lows = {}
for low in range(1 << half):
    lows.setdefault(chase([0] * n, low)[0], []).append(low)

counts = []
for high in range(0, 1 << n, 1 << half):
    for low in lows.get(chase(board, high)[0], []):
        counts.append(chase(board, high | low)[1])
print(min(counts, default=-1))
