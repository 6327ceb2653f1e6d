# Joins row and column with nothing between, so (1, 11) and (11, 1) share a key.
from collections import deque

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
for r in range(n):
    if "S" in grid[r]:
        start = (r, grid[r].index("S"))
    if "E" in grid[r]:
        end = (r, grid[r].index("E"))

visited = set()
queue = deque([(start, 0)])
answer = -1
while queue:
    cell, moves = queue.popleft()
    key = str(cell[0]) + str(cell[1])
    if key in visited:
        continue
    visited.add(key)
    if cell == end:
        answer = moves
        break
    r, c = cell
    for nr, nc in [(r, c + 1), (r - 1, c), (r, c - 1), (r + 1, c)]:
        if 0 <= nr < n and 0 <= nc < m and grid[nr][nc] != "#":
            queue.append(((nr, nc), moves + 1))
print(answer, end="")
