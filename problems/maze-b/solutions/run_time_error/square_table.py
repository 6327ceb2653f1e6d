# Makes its table m by m, which is too short for a tall maze.
from collections import deque

MOVES = [(1, 0), (0, -1), (-1, 0), (0, 1)]

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
for r in range(n):
    if "S" in grid[r]:
        start = (r, grid[r].index("S"))
    if "E" in grid[r]:
        end = (r, grid[r].index("E"))

dist = [[-1] * m for _ in range(m)]
dist[start[0]][start[1]] = 0
queue = deque([start])
while queue:
    r, c = queue.popleft()
    for dr, dc in MOVES:
        nr, nc = r + dr, c + dc
        if 0 <= nr < n and 0 <= nc < m and grid[nr][nc] != "#" and dist[nr][nc] == -1:
            dist[nr][nc] = dist[r][c] + 1
            queue.append((nr, nc))

print(dist[end[0]][end[1]])
