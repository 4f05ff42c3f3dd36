"""Wrong: presses at most one lamp of the first row."""

rows = [sum(1 << column for column, lamp in enumerate(input()) if lamp == "O") for _ in range(10)]
counts = []
for first in [0] + [1 << column for column in range(10)]:
    presses = [0, first]
    for row in rows:
        last = presses[-1]
        presses.append((row ^ presses[-2] ^ last ^ last << 1 ^ last >> 1) % 1024)
    if presses[-1] == 0:
        counts.append(sum(f"{row:b}".count("1") for row in presses))
print(min(counts, default=-1))
