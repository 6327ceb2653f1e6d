# A right solution to maze-c. The tests put mistakes into it.
from collections import deque

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
start = next((r, c) for r in range(n) for c in range(m) if grid[r][c] == "S")
routes = {start: ""}
queue = deque([start])
answer = "X"
while queue:
    r, c = queue.popleft()
    if grid[r][c] == "E":
        answer = routes[r, c]
        break
    for letter, y, x in ("U", r - 1, c), ("D", r + 1, c), ("L", r, c - 1), ("R", r, c + 1):
        if 0 <= y < n and 0 <= x < m and grid[y][x] != "#" and (y, x) not in routes:
            routes[y, x] = routes[r, c] + letter
            queue.append((y, x))
print(answer)
