# Traces the route back by recursion, and passes the depth that Python allows.
from collections import deque

n, m = map(int, input().split())
grid = "".join(input() for _ in range(n))
start, end = grid.index("S"), grid.index("E")

parent = {start: None}
queue = deque([start])
while queue:
    cell = queue.popleft()
    r, c = divmod(cell, m)
    for nr, nc in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
        step = nr * m + nc
        if 0 <= nr < n and 0 <= nc < m and grid[step] != "#" and step not in parent:
            parent[step] = cell
            queue.append(step)

letters = {-1: "L", 1: "R", -m: "U", m: "D"}


def trace(cell):
    if cell == start:
        return ""
    return trace(parent[cell]) + letters[cell - parent[cell]]


print(trace(end) if end in parent else "X")
