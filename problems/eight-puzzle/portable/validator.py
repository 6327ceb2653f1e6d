#!/usr/bin/env python3
"""Validates an 8-puzzle board on standard input. Exit 42 accepts and 43 rejects."""

from __future__ import annotations

import re
import sys


def fault(text: bytes) -> str | None:
    if not re.fullmatch(rb"(?:[0-8] [0-8] [0-8]\n){3}", text):
        return "there must be three lines, each of three numbers from 0 to 8"
    if len(set(text.split())) != 9:
        return "each number must appear once"
    return None


if __name__ == "__main__":
    reason = fault(sys.stdin.buffer.read())
    if reason:
        print(reason, file=sys.stderr)
    sys.exit(43 if reason else 42)
