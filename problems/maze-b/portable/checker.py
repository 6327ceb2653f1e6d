#!/usr/bin/env python3
"""Checks the number of moves on a shortest route, or -1.

Usage: checker.py INPUT ANSWER FEEDBACK_DIR < OUTPUT. Exit 42 accepts and 43 rejects.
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


def main() -> None:
    (expected,) = words(Path(sys.argv[2]).read_bytes())
    if words(sys.stdin.buffer.read()) != [expected]:
        reject(f"the output must be {expected.decode()} and nothing else")


if __name__ == "__main__":
    main()
    sys.exit(42)
