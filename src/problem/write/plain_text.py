#!/usr/bin/env python3
"""Validates no more than that an input is lines of text. Exit 42 accepts and 43 rejects."""

import re
import sys

if __name__ == "__main__":
    text = sys.stdin.buffer.read()
    has_controls = re.search(rb"[\x00-\x08\x0b-\x1f\x7f]", text)
    sys.exit(43 if has_controls or text[-1:] not in (b"", b"\n") else 42)
