# Tests for the goal only among successors, so it spends an operation on k = 0.
from collections import deque


def solve(n, m, k):
    seen = {(0, 0)}
    queue = deque([(0, 0, [])])
    while queue:
        a, b, route = queue.popleft()
        forth, back = min(a, m - b), min(b, n - a)
        for name, x, y in [
            ("FILL(1)", n, b),
            ("FILL(2)", a, m),
            ("DROP(1)", 0, b),
            ("DROP(2)", a, 0),
            ("POUR(1,2)", a - forth, b + forth),
            ("POUR(2,1)", a + back, b - back),
        ]:
            if x == k or y == k:
                return route + [name]
            if (x, y) not in seen:
                seen.add((x, y))
                queue.append((x, y, route + [name]))
    return None


route = solve(*map(int, input().split()))
if route is None:
    print("impossible")
else:
    print(len(route), *route, sep="\n")
