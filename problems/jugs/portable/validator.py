#!/usr/bin/env python3
"""Validates two jugs and a target on standard input. Exit 42 accepts and 43 rejects."""

from __future__ import annotations

import re
import sys


def fault(text: bytes) -> str | None:
    if not re.fullmatch(rb"[1-9]\d{0,2} [1-9]\d{0,2} (?:0|[1-9]\d{0,2})\n", text):
        return "the input must be one line `n m k`, with n and m at least 1"
    if max(int(word) for word in text.split()) > 100:
        return "n, m and k must be at most 100"
    return None


if __name__ == "__main__":
    reason = fault(sys.stdin.buffer.read())
    if reason:
        print(reason, file=sys.stderr)
    sys.exit(43 if reason else 42)
