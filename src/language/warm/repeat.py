"""Runs a program on input after input in one process, for a search. `judge/warm.rs` has the protocol.

The arguments are the text of `launch.py`, and then its own.
"""

import atexit
import builtins
import fcntl
import gc
import io
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

SPARE_DESCRIPTORS = 200
LONGEST_OUTPUT = 1 << 20
OWN_FRAMES = 1


def set_aside(descriptor: int) -> int:
    """Moves it out of the way of the program's own."""
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD, SPARE_DESCRIPTORS)
    posix.close(descriptor)
    return moved


def nameless_file() -> int:
    descriptor = posix.open("minos.stream", posix.O_RDWR | posix.O_CREAT, 0o600)
    posix.unlink("minos.stream")
    return set_aside(descriptor)


def open_stream(file: int, number: int, contents: bytes) -> "Any":
    posix.ftruncate(file, len(contents))
    posix.pwrite(file, contents, 0)
    posix.lseek(file, 0, 0)
    posix.dup2(file, number)
    return open(number, "w" if number else "r", -1, "utf-8", "surrogateescape", "\n", closefd=False)


def run(code: "CodeType", module: "Any") -> int:
    """Its exit status, once it has done what Python does at an exit."""
    try:
        exec(code, vars(module))  # noqa: S102
        status = 0
    except SystemExit as request:
        status = request.code & 255 if isinstance(request.code, int) else int(request.code is not None)
    except BaseException:  # noqa: BLE001
        status = 1
    threading = sys.modules.get("threading")
    while threading and (others := [it for it in threading.enumerate()[1:] if not it.daemon]):
        others[0].join()
    atexit._run_exitfuncs()
    atexit._clear()
    return status


def flush(*streams: "Any") -> None:
    for stream in streams:
        try:
            stream.flush()
        except (AttributeError, OSError, ValueError):
            continue


def main() -> None:
    launch: dict[str, Any] = {"__name__": "minos.launch"}
    exec(sys.argv[1], launch)  # noqa: S102
    del sys.argv[:2]
    build = sys.argv[0].rpartition("/.minos/")[0]
    launch["set_up"]()
    code, start = launch["prepare"]()
    requests, replies = (
        io.BufferedReader(io.FileIO(set_aside(0))),
        io.BufferedWriter(io.FileIO(set_aside(1), "w")),
    )
    source, sink = nameless_file(), nameless_file()
    settings, words, depth = dict(vars(sys)), dict(vars(builtins)), sys.getrecursionlimit() + OWN_FRAMES + 1
    checked = set(sys.modules)
    replies.write(b"ready\n")
    replies.flush()
    while header := requests.readline():
        vars(sys).update(settings)
        vars(sys)["stdin"] = vars(sys)["__stdin__"] = open_stream(source, 0, requests.read(int(header)))
        vars(sys)["stdout"] = vars(sys)["__stdout__"] = stdout = open_stream(sink, 1, b"")
        sys.setrecursionlimit(depth)
        module = sys.modules["__main__"] = type(sys)("__main__")
        vars(module).update(start)
        # What is older than this run need not be looked through for its garbage.
        gc.freeze()
        status = run(code, module)
        vars(builtins).update(words)
        flush(sys.stdout, stdout)
        for name in sys.modules.keys() - checked if len(sys.modules) != len(checked) else ():
            if str(getattr(sys.modules[name], "__file__", "")).startswith(build):
                del sys.modules[name]
            else:
                checked.add(name)
        # The program's own files are flushed as they go.
        vars(module).clear()
        gc.collect()
        flush(stdout)
        if "decimal" in sys.modules:
            sys.modules["decimal"].setcontext(sys.modules["decimal"].Context())
        size = posix.fstat(sink).st_size
        if size > LONGEST_OUTPUT:
            return
        replies.write(b"%d %d\n" % (status, size) + posix.pread(sink, size, 0))
        replies.flush()


main()
