"""Lists or runs the cases of a `unittest` suite."""

from __future__ import annotations

import importlib
import inspect
import os
import sys
import traceback
import unittest
from collections.abc import Iterator

import report


def describe(error: BaseException) -> tuple[str, str, str]:
    frames = traceback.extract_tb(error.__traceback__)
    own = [it for it in frames if it.filename.startswith(report.ROOT) and "/.minos/" not in it.filename]
    # Only the library's frame shows that it was a process that the system refused.
    if isinstance(error, OSError) and frames[-1:] != own[-1:]:
        own += frames[-1:]
    said = traceback.format_exception_only(type(error), error)
    summary = next((line for line in said if not line.startswith(" ")), "").split("\n")[0]
    status = "fail" if isinstance(error, AssertionError) else "error"
    return status, summary, "".join(traceback.format_list(own[-20:]) + said)


class Result(unittest.TestResult):
    def __init__(self, names: dict[int, str]) -> None:
        super().__init__()
        self.waiting = names
        self.outcome = ("error", "the case did not run", "")

    def startTest(self, test: unittest.TestCase) -> None:
        self.outcome = ("", "", "")
        report.start(self.waiting[id(test)])

    def stopTest(self, test: unittest.TestCase) -> None:
        if id(test) in self.waiting:
            status, message, trace = report.scored(self.outcome, getattr(test, test._testMethodName, None))
            report.finish(status or "error", self.waiting.pop(id(test)), message, trace)

    def addSuccess(self, test: unittest.TestCase) -> None:
        if not self.outcome[0]:
            self.outcome = ("pass", "", "")

    def addError(self, test: unittest.TestCase, err: object) -> None:
        if isinstance(err, tuple) and (not self.outcome[0] or id(test) not in self.waiting):
            self.outcome = describe(err[1])

    def addFailure(self, test: unittest.TestCase, err: object) -> None:
        self.addError(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: object) -> None:
        self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.outcome = ("skip", reason, "")

    def addExpectedFailure(self, test: unittest.TestCase, err: object) -> None:
        self.addSuccess(test)

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.outcome = ("fail", "the case was expected to fail", "")


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flatten(test)
        else:
            yield test


def load(module: str) -> dict[str, unittest.TestCase]:
    report.write("load", module + ".")
    tests = flatten(unittest.TestLoader().loadTestsFromModule(importlib.import_module(module)))
    return {f"{module}.{test.id().replace(type(test).__module__ + '.', '', 1)}": test for test in tests}


def list_cases(file: str, module: str) -> None:
    with open(file, "rb") as source:
        text = source.read()
    if b"TestCase" not in text and not os.path.basename(file).startswith("test") and "_test" not in file:
        return
    for name, test in load(module).items():
        method = getattr(type(test), test.id().rpartition(".")[2], None)
        home = inspect.getsourcefile(inspect.unwrap(method)) if inspect.isfunction(method) else None
        report.listed(name, method, file, os.path.relpath(home or file))


def run_cases(module: str) -> None:
    wanted = [name for name in report.CASES if name.startswith(module + ".")]
    if not wanted:
        return
    try:
        tests = {name: test for name, test in load(module).items() if name in wanted}
    except BaseException as error:  # noqa: BLE001
        status, message, trace = describe(error)
    else:
        result = Result({id(test): name for name, test in tests.items()})
        unittest.TestSuite(tests.values()).run(result)
        # What is left never started, because a fixture of its class or module failed or skipped it.
        wanted, (status, message, trace) = list(result.waiting.values()), result.outcome
    for name in wanted:
        report.start(name)
        report.finish("error" if status in ("", "pass") else status, name, message, trace)


def main() -> None:
    if report.RUN_DISABLED:
        vars(unittest)["skip"] = lambda reason: reason if callable(reason) else lambda test: test
    report.enter_submission()
    for file in report.FILES:
        module = file[: -len(".py")].replace("/", ".")
        if report.MODE == "list":
            list_cases(file, module)
        else:
            run_cases(module)
    sys.stdout.flush()
    # A thread that the code under test left running must not hold the run up.
    os._exit(0)


main()
