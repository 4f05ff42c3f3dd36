"""Gaussian elimination over GF(2). At this size every board has exactly one solution."""

lit = "".join(input() for _ in range(10))

# One equation for each lamp: the buttons that switch it, and in bit 100 whether it is lit.
equations = []
for lamp in range(100):
    row, column = divmod(lamp, 10)
    equation = 1 << 100 if lit[lamp] == "O" else 0
    for r, c in (row, column), (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
        if 0 <= r < 10 and 0 <= c < 10:
            equation |= 1 << (10 * r + c)
    equations.append(equation)

solved = []
for button in range(100):
    pivot = next(equation for equation in equations if equation >> button & 1)
    equations = [equation ^ pivot if equation >> button & 1 else equation for equation in equations]
    solved = [equation ^ pivot if equation >> button & 1 else equation for equation in solved]
    solved.append(pivot)

print(sum(equation >> 100 for equation in solved))
