# Always pours from the larger jug into the smaller, which is not always the shorter way.
from math import gcd

n, m, k = map(int, input().split())


def pour_one_way(source, target):
    size = {1: n, 2: m}
    level = {1: 0, 2: 0}
    route = []
    while k not in level.values():
        if level[source] == 0:
            level[source] = size[source]
            route.append(f"FILL({source})")
        elif level[target] == size[target]:
            level[target] = 0
            route.append(f"DROP({target})")
        else:
            amount = min(level[source], size[target] - level[target])
            level[source] -= amount
            level[target] += amount
            route.append(f"POUR({source},{target})")
    return route


if k > max(n, m) or k % gcd(n, m) != 0:
    print("impossible")
else:
    route = pour_one_way(1, 2) if n > m else pour_one_way(2, 1)
    print(len(route), *route, sep="\n")
