"""Forgets that x and y may be negative."""

x, y = map(int, input().split())
print("R" * x + "U" * y)
