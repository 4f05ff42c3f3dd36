"""Wrong: eliminates, then takes it for granted that no lamp is left over, so it never prints -1."""

n = int(input())
lit = sum(int(lamp) << (n * r + c) for r in range(n) for c, lamp in enumerate(input().split()))
basis = {}  # The highest lamp switched -> all the lamps switched, and the presses that do it.


def reduce(lamps, presses):
    while lamps.bit_length() in basis:
        switched, by = basis[lamps.bit_length()]
        lamps, presses = lamps ^ switched, presses ^ by
    return lamps, presses


quiet = [0]
for r in range(n):
    for c in range(n):
        near = [(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        lamps, presses = reduce(sum(1 << (n * y + x) for y, x in near if 0 <= y < n and 0 <= x < n), 1 << (n * r + c))
        if lamps:
            basis[lamps.bit_length()] = lamps, presses
        else:
            quiet += [other ^ presses for other in quiet]

_, solution = reduce(lit, 0)
print(min(f"{solution ^ other:b}".count("1") for other in quiet))
