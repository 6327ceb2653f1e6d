#!/usr/bin/env python3
"""Validates a maze on standard input. Exit 42 accepts and 43 rejects."""

from __future__ import annotations

import re
import sys


def fault(text: bytes) -> str | None:
    header = re.match(rb"([1-9]\d{0,2}) ([1-9]\d{0,2})\n", text)
    if not header:
        return "the first line must be `n m`"
    rows, columns = int(header[1]), int(header[2])
    if max(rows, columns) > 500:
        return "n and m must be at most 500"
    grid = text[header.end() :]
    if not re.fullmatch(rb"(?:[#.SE]{%d}\n){%d}" % (columns, rows), grid):
        return "there must be n lines, each of m characters from #.SE"
    if grid.count(b"S") != 1 or grid.count(b"E") != 1:
        return "there must be one S and one E"
    return None


if __name__ == "__main__":
    reason = fault(sys.stdin.buffer.read())
    if reason:
        print(reason, file=sys.stderr)
    sys.exit(43 if reason else 42)
