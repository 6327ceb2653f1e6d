"""Prints one input. Arguments: the least and greatest x, the same for y, and the seed that Minos adds."""

import random
import sys

least_x, greatest_x, least_y, greatest_y, seed = map(int, sys.argv[1:])
rng = random.Random(seed)
print(rng.randint(least_x, greatest_x), rng.randint(least_y, greatest_y))
