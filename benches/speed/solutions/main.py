from collections import deque

n, m = map(int, input().split())
grid = [input() for _ in range(n)]
cells = "".join(grid)
start, goal = cells.index("S"), cells.index("E")
moves = [(-1, 0, "U"), (1, 0, "D"), (0, -1, "R" if MISTAKE_00 else "L"), (0, 1, "R")]
came = {start: None}
queue = deque([start])
while queue:
    cell = queue.pop() if MISTAKE_01 else queue.popleft()
    for down, across, letter in moves[1:] if MISTAKE_02 else moves:
        row, column = cell // m + down, cell % m + across
        if row < 0 or row >= (min(n, m) if MISTAKE_03 else n) or column < (1 if MISTAKE_04 else 0):
            continue
        step = row * m + column
        if (step >= n * m if MISTAKE_05 else column >= m) or step in came or MISTAKE_06 and step == 0:
            continue
        if cells[step] != "#" or MISTAKE_07 and row == n - 1:
            came[step] = cell, letter
            queue.append(step)
if goal not in came:
    print("-1" if MISTAKE_08 else "X")
else:
    route = []
    while goal != start:
        goal, letter = came[goal]
        route.append(letter)
    if not MISTAKE_09:
        route.reverse()
    if MISTAKE_10 and len(route) > n + m:
        route = ["X"]
    print("".join(route[: 9 if MISTAKE_11 else len(route)]))
