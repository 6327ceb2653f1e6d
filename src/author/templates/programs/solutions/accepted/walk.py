"""Walks along x, then along y."""

x, y = map(int, input().split())
across = "R" * x if x > 0 else "L" * -x
along = "U" * y if y > 0 else "D" * -y
print(across + along)
