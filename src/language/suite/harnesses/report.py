"""What the Python harnesses share: their arguments, and the report that they write."""

from __future__ import annotations

import os
import sys
import time

LONGEST_FIELD = 8000

MODE, _PATH, _DISABLED, _FILES, *CASES = sys.argv[1:]
RUN_DISABLED = _DISABLED == "1"
FILES = _FILES.splitlines()
ROOT = os.getcwd()
del sys.argv[1:]
sys.path += [folder for folder in os.environ.get("MINOS_PACKAGES", "").split(":") if folder]

_report = os.open(_PATH, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
_started = 0.0


def write(*fields: str) -> None:
    escaped = (
        field[:LONGEST_FIELD].replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t")
        for field in fields
    )
    os.write(_report, ("\t".join(escaped) + "\n").encode(errors="replace"))


def start(case: str) -> None:
    global _started
    _started = time.process_time()
    write("start", case)


def finish(status: str, case: str, message: str, trace: str) -> None:
    milliseconds = (time.process_time() - _started) * 1000
    write(status, case, f"{milliseconds:.2f}", message, trace[-LONGEST_FIELD:].replace(ROOT + "/", ""))


def listed(case: str, method: object, *files: str) -> None:
    write("case", case, *files)
    # Gradescope's `@weight` and `@partial_credit` set this.
    weight = getattr(method, "__weight__", None)
    if isinstance(weight, (int, float)):
        write("weight", str(float(weight)))


def scored(outcome: tuple[str, str, str], method: object) -> tuple[str, str, str]:
    """Under Gradescope's `@partial_credit`, the score that a case gave itself stands, pass or fail."""
    score, weight = getattr(method, "__score__", None), getattr(method, "__weight__", 0)
    if score is None or weight <= 0:
        return outcome
    if score >= weight:
        return "pass", "", ""
    return f"part={max(0.0, score / weight)}", f"the case scored {score:g} of {weight:g}", outcome[2]


def enter_submission() -> None:
    """Call this once the framework is loaded, so that no file of the student's can stand in for it."""
    write("ready")
    sys.path[0] = ROOT
    sys.path += sorted({os.path.join(ROOT, os.path.dirname(file)) for file in FILES})
    del sys.modules[__name__]
