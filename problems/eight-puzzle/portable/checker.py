#!/usr/bin/env python3
"""Checks a solution of the 8-puzzle by sliding the tiles.

Usage: checker.py INPUT ANSWER FEEDBACK_DIR [accept=valid|partial] < OUTPUT. Exit 42 accepts and 43 rejects.
"""

import re
import sys
from pathlib import Path
from typing import NoReturn

GOAL = [1, 2, 3, 4, 5, 6, 7, 8, 0]
STEPS = {ord("U"): (-1, 0), ord("D"): (1, 0), ord("L"): (0, -1), ord("R"): (0, 1)}


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


def words(text: bytes) -> list[bytes]:
    return re.findall(rb"[^ \t\r\n\f]+", text.upper())


def slide(board: list[int], moves: bytes) -> None:
    blank = board.index(0)
    for number, letter in enumerate(moves, 1):
        if letter not in STEPS:
            reject(f"move {number} is not one of U D L R")
        down, right = STEPS[letter]
        row, column = blank // 3 + down, blank % 3 + right
        if not (0 <= row < 3 and 0 <= column < 3):
            reject(f"move {number} takes the blank off the board")
        tile = 3 * row + column
        board[blank], board[tile] = board[tile], 0
        blank = tile
    if board != GOAL:
        reject("the moves do not solve the board")


def judge_length(length: int, least: int) -> None:
    if length < least:
        sys.exit("the answer file is wrong: the output is legal, and shorter")
    if length == least or "accept=valid" in sys.argv[4:]:
        return
    if "accept=partial" not in sys.argv[4:]:
        reject(f"legal, but takes {length} steps where {least} will do")
    Path(sys.argv[3], "score_multiplier.txt").write_text(f"{least / length}\n")


def main() -> None:
    board = [int(word) for word in Path(sys.argv[1]).read_text().split()]
    expected = words(Path(sys.argv[2]).read_bytes())[0]
    output = words(sys.stdin.buffer.read())
    if output == [b"IMPOSSIBLE"]:
        if expected != b"IMPOSSIBLE":
            reject("the output says impossible, but there is a solution")
        return
    moves = b"".join(output[1:])
    if len(output) > 2 or output[:1] != [b"%d" % len(moves)]:
        reject("the output must be a number, then that many moves as one word")
    slide(board, moves)
    if expected == b"IMPOSSIBLE":
        sys.exit("the answer file is wrong: the output is a legal solution")
    judge_length(len(moves), int(expected))


if __name__ == "__main__":
    main()
    sys.exit(42)
