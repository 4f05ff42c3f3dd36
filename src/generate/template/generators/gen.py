"""Prints one input. Usage: gen.py SEED [COUNT LOW HIGH]"""

import random
import sys

random.seed(int(sys.argv[1]))
count, low, high = [int(word) for word in sys.argv[2:]] or [random.randint(1, 10), -9, 9]
print(count)
print(*(random.randint(low, high) for _ in range(count)))
