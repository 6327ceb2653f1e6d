"""Runs a compiled submission as `python main.py` would, without the cost of importing `site`.

Every test pays for what this imports, so it uses only modules that are built in.
"""

import _sitebuiltins
import builtins
import marshal
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, TracebackType

HEADER_SIZE = 16
OWN_FRAMES = 2
PACKAGES = [folder for folder in posix.environ.get(b"MINOS_PACKAGES", b"").decode().split(":") if folder]


def report(kind: "type[BaseException]", error: BaseException, trace: "TracebackType | None") -> None:
    """Prints a traceback without this file's frame."""
    trace = trace and trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


def set_search_path(build: str, folders: "list[str]", is_alone: bool) -> None:
    own = ["/".join([build, *folders[:depth]]) for depth in range(len(folders), -1, -1)]
    library = sys.path[1:] + PACKAGES
    # A lone file named `queue.py` or `heapq.py` must not stand in for the module that it imports.
    sys.path[:] = library + own if is_alone else own[:1] + library + own[1:]


def set_up() -> None:
    """What is the same for every program."""
    for word in ("exit", "quit"):
        setattr(builtins, word, _sitebuiltins.Quitter(word, "Ctrl-D (i.e. EOF)"))
    sys.excepthook = report
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
    sys.modules["minos.launch"] = sys.modules["__main__"]


def read(path: str) -> bytes:
    file = posix.open(path, posix.O_RDONLY)
    contents = posix.read(file, posix.lseek(file, 0, 2) - posix.lseek(file, 0, 0))
    posix.close(file)
    return contents


def prepare() -> "tuple[CodeType, dict[str, object]]":
    build = sys.argv.pop(0).rpartition("/.minos/")[0]
    *folders, name = sys.argv[0].split("/")[1:]
    sys.argv[0] = "/".join([build, *folders, name])
    home = sys.argv[0].rpartition("/")[0]
    set_search_path(build, folders, not posix.access(build + "/.minos/several", posix.F_OK))
    if posix.access(build + "/.minos/semaphores.py", posix.F_OK):
        exec(read(build + "/.minos/semaphores.py"), {"__name__": "minos.semaphores"})  # noqa: S102

    program = type(sys)("__main__")
    vars(program).update(__file__=sys.argv[0], __builtins__=builtins)
    if folders and (name == "__main__.py" or posix.access(home + "/__init__.py", posix.F_OK)):
        program.__package__ = folders[-1]
    sys.modules["__main__"] = program
    return marshal.loads(read(build + "/.minos/entry.pyc")[HEADER_SIZE:]), vars(program)


if __name__ == "__main__":
    set_up()
    exec(*prepare())  # noqa: S102
