# Depth-first search, stepping back out of each dead end.
import sys

MOVES = {"U": (-1, 0, "D"), "D": (1, 0, "U"), "L": (0, -1, "R"), "R": (0, 1, "L")}
tried = {(0, 0)}


def step(move):
    print(move, flush=True)
    reply = input()
    if reply == "exit":
        sys.exit()
    return reply == "floor"


def explore(row, column):
    for move, (down, right, back) in MOVES.items():
        there = (row + down, column + right)
        if there not in tried:
            tried.add(there)
            if step(move):
                explore(*there)
                step(back)


explore(0, 0)
