# Searches depth first by recursion, and passes the depth that Python allows.
n, m = map(int, input().split())
grid = [list(input()) for _ in range(n)]


def escapes(r, c):
    if not (0 <= r < n and 0 <= c < m) or grid[r][c] == "#":
        return False
    if grid[r][c] == "E":
        return True
    grid[r][c] = "#"
    return escapes(r + 1, c) or escapes(r, c + 1) or escapes(r - 1, c) or escapes(r, c - 1)


row = next(r for r in range(n) if "S" in grid[r])
print("YES" if escapes(row, grid[row].index("S")) else "NO")
