# Makes its table m by m, which is too short for a tall maze.
from collections import deque

MOVES = {"D": (1, 0), "L": (0, -1), "U": (-1, 0), "R": (0, 1)}

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
for r in range(n):
    if "S" in grid[r]:
        start = (r, grid[r].index("S"))
    if "E" in grid[r]:
        end = (r, grid[r].index("E"))

way = [[""] * m for _ in range(m)]
way[start[0]][start[1]] = "S"
queue = deque([start])
while queue:
    r, c = queue.popleft()
    for letter, (dr, dc) in MOVES.items():
        nr, nc = r + dr, c + dc
        if 0 <= nr < n and 0 <= nc < m and grid[nr][nc] != "#" and not way[nr][nc]:
            way[nr][nc] = letter
            queue.append((nr, nc))

r, c = end
if way[r][c]:
    route = []
    while (r, c) != start:
        route.append(way[r][c])
        dr, dc = MOVES[way[r][c]]
        r, c = r - dr, c - dc
    print("".join(reversed(route)))
else:
    print("X")
