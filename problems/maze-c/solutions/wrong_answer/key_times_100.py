# Numbers a cell row * 100 + column, which collides beyond 100 columns.
from collections import deque

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
for r in range(n):
    if "S" in grid[r]:
        start = (r, grid[r].index("S"))
    if "E" in grid[r]:
        end = (r, grid[r].index("E"))

previous = {}
visited = set()
queue = deque([(start, None)])
answer = "X"
while queue:
    cell, before = queue.popleft()
    key = cell[0] * 100 + cell[1]
    if key in visited:
        continue
    visited.add(key)
    previous[cell] = before
    if cell == end:
        letters = {(-1, 0): "U", (1, 0): "D", (0, -1): "L", (0, 1): "R"}
        route = []
        while cell != start:
            before = previous[cell]
            route.append(letters[cell[0] - before[0], cell[1] - before[1]])
            cell = before
        answer = "".join(route[::-1])
        break
    r, c = cell
    for nr, nc in [(r, c + 1), (r - 1, c), (r, c - 1), (r + 1, c)]:
        if 0 <= nr < n and 0 <= nc < m and grid[nr][nc] != "#":
            queue.append(((nr, nc), cell))
print(answer, end="")
