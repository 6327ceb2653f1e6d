"""Exits with 42 if standard input is valid, and prints `NAME VALUE` for each name under [bounds]."""

import re
import sys

LIMIT = 1000
NUMBER = "(0|-?[1-9][0-9]*)"

line = re.fullmatch(f"{NUMBER} {NUMBER}\n", sys.stdin.read())
if line is None:
    sys.exit("expected one line with two whole numbers")
for name, value in zip("xy", map(int, line.groups())):
    if abs(value) > LIMIT:
        sys.exit(f"{name} is {value}, which is out of range")
    print(name, value)
sys.exit(42)
