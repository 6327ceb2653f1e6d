"""Starts once, and then becomes each run in a copy of itself. The sandbox's `fork_server.rs` has the protocol.

The arguments are the text of `launch.py`, its place in a run's command, and the modules to import ahead.
"""

import builtins
import marshal
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The program may replace the real ones.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

CONTROL, ORDERS = 3, 4
LONGEST_ORDER = 32 << 10
PR_GET_TID_ADDRESS = 40
REHEARSALS = 10
# Past so many new objects, a list of them would add to the program's memory.
MOST_OBJECTS = 20_000

launch: "dict[str, Any]" = {"__name__": "minos.launch"}
exec(compile(sys.argv[1], "/.minos/launch.py", "exec"), launch)  # noqa: S102
place, library = int(sys.argv[2]), sys.path[1:]
sys.path[:] = library + launch["PACKAGES"]
for name in sys.argv[3:]:
    __import__(name)
preloaded = dict(sys.modules)
sys.path[:] = library

import _socket
import _thread
import _weakref
import ctypes
import gc

# A program finds only the modules that it asked for.
for name in sys.modules.keys() - preloaded.keys():
    del sys.modules[name]
sys.path.insert(0, "")
# These calls keep the interpreter's lock, as `os.fork` does.
native = ctypes.PyDLL(None)
syscall, after_fork, leave = native.syscall, native.PyOS_AfterFork_Child, native.exit
orders = _socket.socket(fileno=ORDERS)
streams = sys.stdout, sys.stderr
WEAK = _weakref.ReferenceType, _weakref.ProxyType, _weakref.CallableProxyType
GENERATOR: "Any" = type(it for it in "")


def serve() -> None:
    """Returns in each copy. `os.fork` would do, but for making the copy the helper's child."""
    # The C library keeps the thread's id, and the kernel is to write the copy's there.
    own_id = ctypes.POINTER(ctypes.c_int)()
    if native.prctl(PR_GET_TID_ADDRESS, ctypes.byref(own_id)) or own_id[0] != posix.getpid():
        sys.exit("this C library is not supported")
    native.PyOS_BeforeFork()
    posix.write(CONTROL, b"\0")
    # Processors differ in which of the last two arguments is that address.
    while copy := syscall(*marshal.loads(posix.read(CONTROL, 64)), None, None, own_id, own_id):
        if copy < 0:
            sys.exit("no copy can be made")
        posix.write(CONTROL, copy.to_bytes(4, "little"))


def become_run() -> "Any":
    command, calls = marshal.loads(orders.recvmsg(LONGEST_ORDER, 64)[0])
    orders.detach()
    for call in calls:
        if syscall(*call) < 0:
            posix._exit(127)
    # This reseeds `random`.
    after_fork()
    if "threading" in preloaded:
        preloaded["threading"].main_thread()._set_native_id()
    if "numpy.random" in preloaded:
        preloaded["numpy.random"].seed()
    sys.orig_argv = [word.decode(sys.getfilesystemencoding(), "surrogateescape") for word in command]
    sys.argv[:] = sys.orig_argv[place:]
    program = launch["prepare"]()
    # A module of the program's own must be found in place of one that is loaded already.
    own = posix.listdir(sys.path[0]) if sys.path[0] != library[0] else []
    if any(name.partition(".")[0] in preloaded for name in own):
        posix.execv(command[0], command)
    return program


def may_have_finaliser(kind: type) -> bool:
    return issubclass(kind, WEAK) or any("__del__" in vars(base) for base in kind.__mro__)


def has_finaliser(item: "Any") -> bool:
    if type(item) is GENERATOR:
        return bool(item.gi_code.co_name != "<genexpr>")
    if type(item) is _weakref.ReferenceType:
        # Abstract classes watch their subclasses in this way.
        return item.__callback__ is not None and item.__callback__.__name__ != "_destroy"
    return True


def exit_would_do_nothing() -> bool:
    """Whether no thread, exit handler or finaliser is left. An open file has a finaliser."""
    if (
        _thread._count()
        or ("atexit" in sys.modules and sys.modules["atexit"]._ncallbacks())
        or sys.stdout is not streams[0]
        or sys.stderr is not streams[1]
        or "gc" in sys.modules
        or sys.getallocatedblocks() > blocks + MOST_OBJECTS
    ):
        return False
    new = gc.get_objects()
    kinds = set(filter(may_have_finaliser, set(map(type, new))))
    return not (kinds and any(has_finaliser(it) for it in new if type(it) in kinds))


def leave_quickly(status: object) -> None:
    """Taking the interpreter apart touches all of its memory, which costs more than a small run does."""
    try:
        if type(status) is int and 0 <= status < 256 and exit_would_do_nothing():
            for stream in streams:
                stream.flush()
            leave(status)
    except Exception:  # noqa: BLE001
        # Python's own exit meets the same trouble, and reports it in its usual way.
        return


def rehearse() -> None:
    """Fills the caches that a first use fills, since each page that a copy writes to is copied."""
    for _ in range(REHEARSALS):
        ends = posix.pipe()
        with open(ends[0], encoding="utf-8") as source, open(ends[1], "w", encoding="utf-8") as sink:
            kept, sys.stdin, sys.stdout = sys.stdin, source, sink
            print(1, "2\n3", flush=True)
            print(*map(int, input().split()), source.readline().strip(), flush=True)
            sys.stdin, sys.stdout = kept, streams[0]
        pair = _socket.socketpair()
        pair[0].send(marshal.dumps((b"", 0)))
        marshal.loads(pair[1].recvmsg(LONGEST_ORDER, 64)[0])
        for end in pair:
            posix.close(end.detach())
        syscall(-1, b"", None)
        launch["read"]("/dev/null")
        posix.access("/", posix.F_OK)
        vars(type(sys)("".join("/".rpartition("/")))).update(name=b"".decode("utf-8", "strict"))
        exit_would_do_nothing()


# What is here now is left alone by the collector, and so stays shared.
gc.collect()
gc.freeze()
blocks = sys.getallocatedblocks()
launch["set_up"]()
rehearse()
gc.freeze()
serve()
try:
    exec(*become_run())  # noqa: S102
    leave_quickly(0)
except SystemExit as request:
    leave_quickly(0 if request.code is None else request.code)
    raise
finally:
    gc.unfreeze()
