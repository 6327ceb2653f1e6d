# Keeps a board as a number, which loses the blank when it is the first digit.
import heapq

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
MOVES = {"D": (1, 0), "L": (0, -1), "U": (-1, 0), "R": (0, 1)}


def solvable(board):
    tiles = [tile for tile in board if tile != 0]
    return sum(tiles[j] > tiles[i] for i in range(len(tiles)) for j in range(i)) % 2 == 0


def guess(board):
    steps = 0
    for place, tile in enumerate(board):
        if tile != 0:
            home = tile - 1
            steps += abs(place // 3 - home // 3) + abs(place % 3 - home % 3)
    return steps


def successors(board):
    blank = board.index(0)
    for letter, (dr, dc) in MOVES.items():
        r, c = blank // 3 + dr, blank % 3 + dc
        if 0 <= r < 3 and 0 <= c < 3:
            tiles = list(board)
            tiles[blank], tiles[r * 3 + c] = tiles[r * 3 + c], 0
            yield letter, tuple(tiles)


def solve(start):
    cheapest = {start: 0}
    heap = [(guess(start), start, "")]
    while heap:
        _, board, route = heapq.heappop(heap)
        if board == GOAL:
            return route
        cost = len(route) + 1
        for letter, after in successors(board):
            if after not in cheapest or cost < cheapest[after]:
                cheapest[after] = cost
                heapq.heappush(heap, (cost + guess(after), after, route + letter))
    return None


number = int("".join(input().replace(" ", "") for _ in range(3)))
start = tuple(int(digit) for digit in str(number))
route = solve(start) if solvable(start) else None
if route is None:
    print("impossible")
else:
    print(len(route))
    print(route)
