"""Plays the maze. Called as: interactor.py INPUT ANSWER FEEDBACK_FOLDER/"""

import sys
from pathlib import Path
from typing import NoReturn

MOVES = {b"U": (-1, 0), b"D": (1, 0), b"L": (0, -1), b"R": (0, 1)}
TRIES = 2000


def reject(message: str) -> NoReturn:
    Path(sys.argv[3], "teammessage.txt").write_text(message)
    sys.exit(43)


def main() -> None:
    rows = Path(sys.argv[1]).read_text().split()
    maze = {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}
    here = next(place for place, cell in maze.items() if cell == "S")
    for number in range(1, TRIES + 1):
        line = sys.stdin.buffer.readline(100)
        if not line:
            reject("the program ended inside the maze")
        if line.strip() not in MOVES:
            reject(f"try {number} is not U, D, L or R")
        down, right = MOVES[line.strip()]
        there = (here[0] + down, here[1] + right)
        cell = maze.get(there, "#")
        print({"#": "wall", "E": "exit"}.get(cell, "floor"), flush=True)
        if cell == "E":
            sys.exit(42)
        if cell != "#":
            here = there
    reject(f"still inside after {TRIES} tries")


main()
