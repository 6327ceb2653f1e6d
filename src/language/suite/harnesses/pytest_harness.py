"""Lists or runs the cases of a pytest suite."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from typing import Any

import report as minos

pytest: Any = import_module("pytest")
ASSERTIONS = ("assert", "AssertionError", "Failed", "[XPASS")


def describe(failure: Any) -> tuple[str, str, str]:
    trace = failure.longreprtext
    said = [line[1:].strip() for line in trace.splitlines() if line.startswith("E  ")] or [trace]
    crash = getattr(getattr(failure.longrepr, "reprcrash", None), "message", said[-1]).split("\n")[0]
    return "fail" if crash.startswith(ASSERTIONS) else "error", crash, trace


class Plugin:
    def __init__(self) -> None:
        self.outcome = ("", "", "")
        self.method = None

    def pytest_runtest_call(self, item: Any) -> None:
        self.method = getattr(item, "obj", None)

    def pytest_collectstart(self, collector: Any) -> None:
        if isinstance(collector, pytest.Module):
            minos.write("load", collector.nodeid + "::")

    def pytest_collectreport(self, report: Any) -> None:
        for case in minos.CASES if report.failed else []:
            if case.startswith(report.nodeid + "::"):
                minos.start(case)
                minos.finish("error", case, *describe(report)[1:])

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        wanted = set(minos.CASES)
        for item in items:
            if minos.MODE == "list":
                method = getattr(item, "obj", None)
                minos.listed(item.nodeid, method, item.nodeid.split("::")[0], item.location[0])
            for node in item.listchain() if minos.RUN_DISABLED else []:
                node.own_markers[:] = [mark for mark in node.own_markers if mark.name != "skip"]
        items[:] = [item for item in items if item.nodeid in wanted]

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.outcome = ("", "", "")
        self.method = None
        minos.start(nodeid)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if self.outcome[0] not in ("", "pass"):
            return
        if report.failed:
            self.outcome = describe(report)
        elif report.skipped:
            self.outcome = ("skip", "", "")
        elif report.when == "call":
            self.outcome = ("pass", "", "")

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        status, message, trace = minos.scored(self.outcome, self.method)
        minos.finish(status or "error", nodeid, message, trace)


def is_test(file: str) -> bool:
    name = os.path.basename(file)
    return name.startswith("test") or name.endswith(("_test.py", "_tests.py"))


def main() -> None:
    wanted = [case.split("::")[0] for case in minos.CASES]
    files = [file for file in minos.FILES if (is_test(file) if minos.MODE == "list" else file in wanted)]
    minos.enter_submission()
    options = ["-q", "--tb=short", "--color=no", "--rootdir=.", "-p", "no:cacheprovider"]
    status = pytest.main([*options, "--continue-on-collection-errors", *files], [Plugin()]) if files else 0
    sys.stdout.flush()
    # A thread that the code under test left running must not hold the run up.
    os._exit(0 if status == pytest.ExitCode.NO_TESTS_COLLECTED else int(status))


main()
