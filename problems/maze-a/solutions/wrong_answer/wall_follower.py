# Keeps its right hand on the wall, which never finds an exit on an island.
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
for r in range(n):
    if "S" in grid[r]:
        start = (r, grid[r].index("S"))
    if "E" in grid[r]:
        end = (r, grid[r].index("E"))

(r, c), facing = start, 3
for _ in range(4 * n * m):
    if (r, c) == end:
        break
    for turn in (1, 0, 3, 2):
        dr, dc = MOVES[(facing + turn) % 4]
        if 0 <= r + dr < n and 0 <= c + dc < m and grid[r + dr][c + dc] != "#":
            r, c, facing = r + dr, c + dc, (facing + turn) % 4
            break
print("YES" if (r, c) == end else "NO")
