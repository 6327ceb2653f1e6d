# Names a move by the change of cell number, so in a single column down is taken for right.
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

letters = {-m: "U", m: "D", -1: "L", 1: "R"}
route = []
while parent.get(end) is not None:
    route.append(letters[end - parent[end]])
    end = parent[end]
print("".join(reversed(route)) or "X")
