"""Calls a student's functions. `wire.rs` has the format of the two files.

Every test pays for what this imports, so it uses only modules that are built in.
"""

import _ast
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import TracebackType
    from typing import Any

OWN_FRAMES = 3
DEEPEST = 50
GENERATOR_FLAG = 0x20
# The student's code may replace these.
write, leave = posix.write, posix._exit


def read(words: "Iterator[str]") -> "Any":
    word = next(words)
    letter, rest = word[0], word[1:]
    if letter in "ijh":
        return int(rest)
    if letter in "lt":
        items = [read(words) for _ in range(int(rest))]
        return items if letter == "l" else tuple(items)
    if letter == "m":
        return {read(words): read(words) for _ in range(int(rest))}
    if letter == "s":
        return bytes.fromhex(rest).decode()
    return float(rest) if letter == "f" else None if letter == "n" else rest == "1"


def encode(value: "Any", words: "list[str]", depth: int) -> None:
    if value is None or value is True or value is False:
        words.append("n" if value is None else "b1" if value else "b0")
    elif isinstance(value, int):
        words.append("i" + int.__repr__(value))
    elif isinstance(value, float):
        words.append("f" + float.__repr__(value))
    elif isinstance(value, str):
        words.append("s" + str.encode(value, "utf-8", "replace").hex())
    elif isinstance(value, (list, tuple, dict)) and depth < DEEPEST:
        is_map = isinstance(value, dict)
        items = (
            [part for entry in value.items() for part in entry] if isinstance(value, dict) else list(value)
        )
        words.append(f"m{len(items) // 2}" if is_map else f"l{len(items)}")
        for item in items:
            encode(item, words, depth + 1)
    elif type(value).__module__ == "numpy" and hasattr(value, "tolist") and depth < DEEPEST:
        encode(value.tolist(), words, depth + 1)
    else:
        shown = repr(value).split(" at 0x")
        words.append("o" + (shown[0] + ">" * (len(shown) > 1))[:200].encode("utf-8", "replace").hex())


def mentions(node: "Any", name: str) -> bool:
    if isinstance(node, list):
        return any(mentions(item, name) for item in node)
    if isinstance(node, _ast.Name):
        return node.id == name
    is_run_now = isinstance(node, _ast.AST) and not isinstance(
        node, (_ast.Lambda, _ast.FunctionDef, _ast.ClassDef)
    )
    return is_run_now and any(mentions(getattr(node, field, None), name) for field in node._fields)


def is_trial(statement: "Any") -> bool:
    """Whether it only prints, asserts or asks for input, and so sets nothing up."""
    is_print = isinstance(statement, _ast.Expr) and mentions(statement, "print")
    return is_print or isinstance(statement, _ast.Assert) or mentions(statement, "input")


def load(path: str) -> "dict[str, Any]":
    """Imports the file. Trial code that fails does not take the functions with it."""
    build, name = __file__.rpartition("/")[0], path.rpartition("/")[2]
    module = type(sys)(name.rpartition(".")[0].replace("__main__", "main"))
    vars(module).update(__file__=build + "/" + name, __package__=__package__)
    # A file named `heapq.py` must not stand in for the module that it imports.
    if module.__name__ in sys.modules or module.__name__ in getattr(sys, "stdlib_module_names", ()):
        module.__name__ = "minos_" + module.__name__
    sys.modules[module.__name__] = module
    with open(path, encoding="utf-8") as file:
        tree: Any = compile(file.read(), name, "exec", _ast.PyCF_ONLY_AST)
    statements, future = tree.body, []
    for statement in statements:
        if isinstance(statement, _ast.ImportFrom) and statement.module == "__future__":
            future.append(statement)
        elif not is_trial(statement):
            tree.body = [*future, statement]
            try:
                exec(compile(tree, name, "exec"), vars(module))  # noqa: S102
            except BaseException as error:
                if isinstance(error, (ImportError, MemoryError)) or hasattr(statement, "decorator_list"):
                    raise
                print(f"{name}, line {statement.lineno} was passed over: {error!r}", file=sys.stderr)
    return vars(module)


def key(name: str) -> str:
    return name.replace("_", "").lower()


def find(scope: "dict[str, Any]", name: str) -> "Callable[..., Any] | None":
    def among(names: "list[str]") -> "list[str]":
        return sorted((it for it in names if key(it) == key(name)), key=lambda it: (it != name, it[0] == "_"))

    for found in among(list(scope)):
        if callable(scope[found]) and not isinstance(scope[found], type):
            function: Callable[..., Any] = scope[found]
            return function
    for owner in list(scope.values()):
        if isinstance(owner, type) and owner.__module__ == scope["__name__"]:
            for found in among(list(vars(owner))):
                code = getattr(vars(owner)[found], "__code__", None)
                takes_self = code is not None and code.co_varnames[:1] in [("self",), ("this",)]
                method: Callable[..., Any] = getattr(owner() if takes_self else owner, found)
                return method
    return None


def report(kind: "type[BaseException]", error: BaseException, trace: "TracebackType | None") -> None:
    """Prints a traceback from the student's first frame on."""
    # The first is the launcher's or the fork server's.
    trace = trace and trace.tb_next
    while trace and trace.tb_next and ".minos/" in trace.tb_frame.f_code.co_filename:
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


def main() -> None:
    with open("minos.calls", encoding="ascii") as file:
        words = iter(file.read().split())
    results = posix.open("minos.results", posix.O_WRONLY | posix.O_CREAT, 0o600)
    calls = [(next(words), next(words), next(words) == "1", read(words)) for _ in range(int(next(words)))]
    sys.excepthook = report
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
    scope = load(sys.argv[0])
    for _, name, any_order, arguments in calls:
        function, line = find(scope, name), ["!"]
        if function:
            value, line = function(*arguments), []
            yields = getattr(getattr(function, "__code__", None), "co_flags", 0) & GENERATOR_FLAG
            if yields or (any_order and isinstance(value, (set, frozenset))):
                value = list(value)
            getattr(sys, "set_int_max_str_digits", int)(0)
            encode(value, line, 0)
        rest = (" ".join(line) + "\n").encode()
        while rest:
            rest = rest[write(results, rest) :]
    try:
        sys.stdout.flush()
    finally:
        leave(0)


main()
