"""Exits with 42 if stdin is exactly a size from 2 to 18 and a square of that many zeros and ones."""

import re
import sys

text = sys.stdin.buffer.read()
head = re.match(rb"([2-9]|1[0-8])\n", text)
size = int(head[1]) if head else 0
if not head or not re.fullmatch(rb"([01]( [01]){%d}\n){%d}" % (size - 1, size), text[head.end() :]):
    print("expected N (2 to 18), then N lines of N numbers, each 0 or 1", file=sys.stderr)
    sys.exit(43)
sys.exit(42)
