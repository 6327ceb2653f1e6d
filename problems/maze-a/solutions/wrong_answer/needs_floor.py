# Counts the exit as reached only from a floor cell, forgetting that S may be next to it.
from collections import deque

MOVES = [(1, 0), (0, -1), (-1, 0), (0, 1)]

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
for r in range(n):
    if "S" in grid[r]:
        start = (r, grid[r].index("S"))
    if "E" in grid[r]:
        end = (r, grid[r].index("E"))

seen = [[False] * m for _ in range(n)]
seen[start[0]][start[1]] = True
queue = deque([start])
while queue:
    r, c = queue.popleft()
    for dr, dc in MOVES:
        nr, nc = r + dr, c + dc
        if 0 <= nr < n and 0 <= nc < m and grid[nr][nc] != "#" and not seen[nr][nc]:
            seen[nr][nc] = True
            queue.append((nr, nc))

beside = [(end[0] + dr, end[1] + dc) for dr, dc in MOVES]
found = any(0 <= r < n and 0 <= c < m and grid[r][c] == "." and seen[r][c] for r, c in beside)
print("YES" if found else "NO")
