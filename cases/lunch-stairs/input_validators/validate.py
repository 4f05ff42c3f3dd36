"""Exits with 42 if stdin is exactly a file of maps within the statement's limits."""

import sys

lines = iter(sys.stdin.buffer.read().split(b"\n"))


def require(holds: bool, what: str) -> None:
    if not holds:
        print(f"expected {what}", file=sys.stderr)
        sys.exit(43)


def numbers(count: int, low: int, high: int) -> list[int]:
    """The next line, which must hold `count` plain numbers from `low` to `high`."""
    allowed = {b"%d" % number for number in range(low, high + 1)}
    words = next(lines, b"").split(b" ")
    require(len(words) == count and allowed.issuperset(words), f"a line of {count} from {low} to {high}")
    return [int(word) for word in words]


for _ in range(numbers(1, 1, 50)[0]):
    size = numbers(1, 4, 10)[0]
    cells = [cell for _ in range(size) for cell in numbers(size, 0, 10)]
    require(1 <= cells.count(1) <= 10, "1 to 10 people")
    require(sum(cell > 1 for cell in cells) == 2, "two stairs")
require(list(lines) == [b""], "one line end after the last map")
sys.exit(42)
