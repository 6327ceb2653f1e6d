"""Gives `multiprocessing` locks that need no /dev/shm, a folder that all programs would share.

A `ThreadPool` makes such locks although it starts no process. Each is a pipe that holds one byte for
each free permit, so it also works across `fork` where a problem allows processes.
"""

from __future__ import annotations

import _multiprocessing  # type: ignore[import-not-found]
import _thread
import fcntl
import os
import select
import sys
import termios
import time

RECURSIVE_MUTEX = 0
PIPE_BYTES = 4096


class SemLock:
    SEM_VALUE_MAX = PIPE_BYTES

    def __init__(self, kind: int, value: int, maxvalue: int, *_name_and_unlink: object) -> None:
        self.kind, self.maxvalue, self.name = kind, maxvalue, None
        self.handle, self.writer = os.pipe()
        self.held, self.owner = 0, 0
        os.set_blocking(self.handle, False)
        os.write(self.writer, bytes(min(value, PIPE_BYTES)))

    def __del__(self, close: object = os.close) -> None:
        if callable(close):
            close(self.handle)
            close(self.writer)

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        deadline = None if timeout is None else time.monotonic() + timeout
        while not (self.kind == RECURSIVE_MUTEX and self._is_mine()):
            try:
                os.read(self.handle, 1)
                break
            except BlockingIOError:
                left = None if deadline is None else deadline - time.monotonic()
                if not block or (left is not None and left <= 0):
                    return False
                select.select([self.handle], [], [], left)
        self.held, self.owner = self.held + 1, _thread.get_ident()
        return True

    def release(self) -> None:
        is_nested = self.kind == RECURSIVE_MUTEX and self.held > 1
        self.held -= 1
        if not is_nested:
            os.write(self.writer, bytes(1))

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *_error: object) -> None:
        self.release()

    def _count(self) -> int:
        return self.held

    def _is_mine(self) -> bool:
        return self.held > 0 and self.owner == _thread.get_ident()

    def _get_value(self) -> int:
        return int.from_bytes(fcntl.ioctl(self.handle, termios.FIONREAD, bytes(4)), sys.byteorder)

    def _is_zero(self) -> bool:
        return self._get_value() == 0

    def _after_fork(self) -> None:
        self.held = 0


vars(_multiprocessing)["SemLock"] = SemLock
