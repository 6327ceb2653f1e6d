# Takes n * m / 2 + n + m as infinity, but a diagonal corridor is longer than that.
from collections import deque

MOVES = [(1, 0), (0, -1), (-1, 0), (0, 1)]

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
for r in range(n):
    if "S" in grid[r]:
        start = (r, grid[r].index("S"))
    if "E" in grid[r]:
        end = (r, grid[r].index("E"))

FAR = n * m // 2 + n + m
dist = [[FAR] * m for _ in range(n)]
dist[start[0]][start[1]] = 0
queue = deque([start])
while queue:
    r, c = queue.popleft()
    for dr, dc in MOVES:
        nr, nc = r + dr, c + dc
        if 0 <= nr < n and 0 <= nc < m and grid[nr][nc] != "#" and dist[nr][nc] > dist[r][c] + 1:
            dist[nr][nc] = dist[r][c] + 1
            queue.append((nr, nc))

answer = dist[end[0]][end[1]]
print(answer if answer < FAR else -1)
