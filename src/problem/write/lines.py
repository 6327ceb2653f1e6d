#!/usr/bin/env python3
"""Compares lines, in order or, with the flag `any_order`, in any. Exit 42 accepts and 43 rejects."""

import sys
from pathlib import Path


def lines(text: bytes) -> list[bytes]:
    found = text.split(b"\n")
    if "any_order" in sys.argv[4:]:
        return sorted(filter(None, (line.rstrip(b" \t\r\f") for line in found)))
    if not found[-1]:
        found.pop()
    return [line.removesuffix(b"\r") for line in found]


if __name__ == "__main__":
    if lines(sys.stdin.buffer.read()) == lines(Path(sys.argv[2]).read_bytes()):
        sys.exit(42)
    Path(sys.argv[3], "judgemessage.txt").write_text("the lines differ\n")
    sys.exit(43)
