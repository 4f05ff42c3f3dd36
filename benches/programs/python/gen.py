import random
import sys

random.seed(int(sys.argv[1]))
count = random.randint(1, 10)
print(count)
print(*(random.randint(-10, 10) for _ in range(count)))
