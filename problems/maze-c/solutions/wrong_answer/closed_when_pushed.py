# A* that keeps the first cost it finds for a cell, even when a cheaper one follows.
import heapq

MOVES = {"D": (1, 0), "L": (0, -1), "U": (-1, 0), "R": (0, 1)}

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
for r in range(n):
    if "S" in grid[r]:
        start = (r, grid[r].index("S"))
    if "E" in grid[r]:
        end = (r, grid[r].index("E"))


def guess(r, c):
    return abs(r - end[0]) + abs(c - end[1])


cost = {start: 0}
way = {}
heap = [(0, start)]
while heap:
    _, (r, c) = heapq.heappop(heap)
    if (r, c) == end:
        break
    for letter, (dr, dc) in MOVES.items():
        nr, nc = r + dr, c + dc
        if not (0 <= nr < n and 0 <= nc < m) or grid[nr][nc] == "#":
            continue
        if (nr, nc) not in cost:
            cost[nr, nc] = cost[r, c] + 1
            way[nr, nc] = letter
            heapq.heappush(heap, (cost[nr, nc] + guess(nr, nc), (nr, nc)))

route = []
while end in way:
    route.append(way[end])
    dr, dc = MOVES[way[end]]
    end = (end[0] - dr, end[1] - dc)
print("".join(reversed(route)) or "X")
