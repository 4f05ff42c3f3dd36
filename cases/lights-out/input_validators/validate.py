"""Exits with 42 if stdin is exactly ten lines of ten lamps."""

import re
import sys

if not re.fullmatch(rb"([O#]{10}\n){10}", sys.stdin.buffer.read()):
    print("expected ten lines of ten characters, each O or #", file=sys.stderr)
    sys.exit(43)
sys.exit(42)
