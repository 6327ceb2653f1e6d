#!/usr/bin/env python3
"""Checks a list of operations on two jugs by carrying them out.

Usage: checker.py INPUT ANSWER FEEDBACK_DIR [accept=valid|partial] < OUTPUT. Exit 42 accepts and 43 rejects.
"""

import re
import sys
from pathlib import Path
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


def words(text: bytes) -> list[bytes]:
    return re.findall(rb"[^ \t\r\n\f]+", text.upper())


def close_up_brackets(text: bytes) -> bytes:
    return re.sub(rb"\([^()\r\n]*\)", lambda found: found[0].translate(None, b" \t\f"), text)


def operate(n: int, m: int, k: int, moves: list[bytes]) -> None:
    first = second = 0
    for number, move in enumerate(moves, 1):
        total = first + second
        outcomes = {
            b"FILL(1)": (n, second),
            b"FILL(2)": (first, m),
            b"DROP(1)": (0, second),
            b"DROP(2)": (first, 0),
            b"POUR(1,2)": (max(total - m, 0), min(total, m)),
            b"POUR(2,1)": (min(total, n), max(total - n, 0)),
        }
        if move not in outcomes:
            reject(f"operation {number} is none of the six")
        first, second = outcomes[move]
    if k not in (first, second):
        reject(f"the jugs end with {first} and {second}, and neither is {k}")


def judge_length(length: int, least: int) -> None:
    if length < least:
        sys.exit("the answer file is wrong: the output is legal, and shorter")
    if length == least or "accept=valid" in sys.argv[4:]:
        return
    if "accept=partial" not in sys.argv[4:]:
        reject(f"legal, but takes {length} steps where {least} will do")
    Path(sys.argv[3], "score_multiplier.txt").write_text(f"{least / length}\n")


def main() -> None:
    n, m, k = [int(word) for word in Path(sys.argv[1]).read_text().split()]
    expected = words(Path(sys.argv[2]).read_bytes())[0]
    output = words(close_up_brackets(sys.stdin.buffer.read()))
    if output == [b"IMPOSSIBLE"]:
        if expected != b"IMPOSSIBLE":
            reject("the output says impossible, but there is a solution")
        return
    moves = output[1:]
    if output[:1] != [b"%d" % len(moves)]:
        reject("the output must be a number, then that many operations")
    operate(n, m, k, moves)
    if expected == b"IMPOSSIBLE":
        sys.exit("the answer file is wrong: the output is a legal solution")
    judge_length(len(moves), int(expected))


if __name__ == "__main__":
    main()
    sys.exit(42)
