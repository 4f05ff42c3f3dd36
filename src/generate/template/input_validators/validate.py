"""Exits with 42 if the input on stdin is exactly as the statement says."""

import re
import sys

NUMBER = r"(?:0|-?[1-9][0-9]*)"

text = sys.stdin.buffer.read().decode()
assert re.fullmatch(rf"{NUMBER}\n{NUMBER}(?: {NUMBER})*\n", text), "expected two lines of integers"
count, *numbers = map(int, text.split())
assert 1 <= count <= 1000, "n is out of range"
assert len(numbers) == count, "expected n numbers"
assert all(-1000 <= number <= 1000 for number in numbers), "a number is out of range"
sys.exit(42)
