# Orders the heap by the guess alone, and leaves out the cost so far.
import heapq

MOVES = [(1, 0), (0, -1), (-1, 0), (0, 1)]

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
heap = [(0, start)]
while heap:
    _, (r, c) = heapq.heappop(heap)
    if (r, c) == end:
        break
    for dr, dc in MOVES:
        nr, nc = r + dr, c + dc
        if not (0 <= nr < n and 0 <= nc < m) or grid[nr][nc] == "#":
            continue
        if (nr, nc) not in cost:
            cost[nr, nc] = cost[r, c] + 1
            heapq.heappush(heap, (guess(nr, nc), (nr, nc)))

print(cost.get(end, -1))
