#!/usr/bin/env python3
"""Checks a route through a maze by walking it.

Usage: checker.py INPUT ANSWER FEEDBACK_DIR [accept=valid|partial] < OUTPUT. Exit 42 accepts and 43 rejects.
"""

import re
import sys
from pathlib import Path
from typing import NoReturn

STEPS = {ord("U"): (-1, 0), ord("D"): (1, 0), ord("L"): (0, -1), ord("R"): (0, 1)}


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


def words(text: bytes) -> list[bytes]:
    return re.findall(rb"[^ \t\r\n\f]+", text.upper())


def walk(grid: list[str], route: bytes) -> None:
    row = next(index for index, line in enumerate(grid) if "S" in line)
    column = grid[row].index("S")
    for number, letter in enumerate(route, 1):
        if letter not in STEPS:
            reject(f"move {number} is not one of U D L R")
        down, right = STEPS[letter]
        row, column = row + down, column + right
        if not (0 <= row < len(grid) and 0 <= column < len(grid[0])):
            reject(f"move {number} leaves the grid")
        if grid[row][column] == "#":
            reject(f"move {number} walks into a wall")
    if grid[row][column] != "E":
        reject("the route does not end at E")


def judge_length(length: int, least: int) -> None:
    if length < least:
        sys.exit("the answer file is wrong: the output is legal, and shorter")
    if length == least or "accept=valid" in sys.argv[4:]:
        return
    if "accept=partial" not in sys.argv[4:]:
        reject(f"legal, but takes {length} steps where {least} will do")
    Path(sys.argv[3], "score_multiplier.txt").write_text(f"{least / length}\n")


def main() -> None:
    grid = Path(sys.argv[1]).read_text().split()[2:]
    (expected,) = words(Path(sys.argv[2]).read_bytes())
    output = words(sys.stdin.buffer.read())
    if len(output) != 1:
        reject("the output must be one word")
    if output[0] == b"X":
        if expected != b"X":
            reject("the output says X, but there is a route")
        return
    walk(grid, output[0])
    if expected == b"X":
        sys.exit("the answer file is wrong: the output is a legal route")
    judge_length(len(output[0]), len(expected))


if __name__ == "__main__":
    main()
    sys.exit(42)
