"""Compiles a submission to bytecode. The arguments are its entry, then all its sources."""

from __future__ import annotations

import marshal
import os
import sys
from importlib.util import MAGIC_NUMBER, cache_from_source

# Flags that say "do not compare with the source", and the hash that is then not read.
UNCHECKED = b"\x01\0\0\0" + bytes(8)


def compile_to(source: str, target: str) -> None:
    # Compiled as text, a `coding:` line no longer counts: Minos has already decoded the file.
    with open(source, encoding="utf-8") as file:
        code = compile(file.read(), os.path.normpath(source), "exec", dont_inherit=True)
    os.makedirs(os.path.dirname(target) or ".", exist_ok=True)
    with open(target, "wb") as compiled:
        compiled.write(MAGIC_NUMBER + UNCHECKED + marshal.dumps(code))


def main(entry: str, sources: list[str]) -> int:
    compile_to(".minos/launch.py", ".minos/launch.pyc")
    errors = (SyntaxError, ValueError, RecursionError, MemoryError)
    try:
        compile_to(entry, ".minos/entry.pyc")
    except errors as error:
        sys.excepthook(type(error), error.with_traceback(None), None)
        return 1
    if os.path.exists(".minos/caller.py"):
        compile_to(".minos/caller.py", ".minos/entry.pyc")
    if len(sources) > 1:
        os.close(os.open(".minos/several", os.O_CREAT))
        for source in sources:
            try:
                compile_to(source, cache_from_source(source))
            except errors:
                # As in a terminal, a broken module matters only if it is imported.
                continue
    return 0


sys.exit(main(sys.argv[1], sys.argv[2:]))
