#!/usr/bin/env python3
"""An input validator that Minos wrote from the problem's description, which is the last statement."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

data = sys.stdin.buffer.read().decode("utf-8", "replace")
place = 0
known: dict[int, float] = {}
sums: dict[Slot, float] = {}


class Slot(NamedTuple):
    key: int
    name: str
    low: Callable[[], float] | None
    high: Callable[[], float] | None
    total: Callable[[], float] | None


def need(holds: object, why: str) -> None:
    if not holds:
        print(f"line {data.count(chr(10), 0, place) + 1}: {why}", file=sys.stderr)
        sys.exit(43)


def divide(left: float, right: float) -> float:
    return left // right if isinstance(left, int) and isinstance(right, int) else left / right


def hold(slot: Slot, number: float) -> None:
    if slot.low and slot.high:
        low, high = slot.low(), slot.high()
        slack = abs(number) * 4.5e-16 if float in map(type, (number, low, high)) else 0
        need(low - slack <= number <= high + slack, f"{slot.name} = {number} is not in {low}..{high}")
    known[slot.key] = number
    if slot.total:
        sums[slot] = sums.get(slot, 0) + number


def at_end() -> bool:
    return place == len(data)


def at_line_end() -> bool:
    return at_end() or data[place] == "\n"


def word(slot: Slot, pattern: re.Pattern[str]) -> str:
    global place
    if place > 0 and data[place - 1] != "\n":
        need(data[place : place + 1] == " ", f"one space should stand before {slot.name}")
        place += 1
    found = pattern.match(data, place)
    need(found, f"{slot.name} is missing, or not written plainly")
    place = found.end() if found else place
    return found.group() if found else ""


def integer(slot: Slot) -> Callable[[], Any]:
    pattern = re.compile(r"(0|-?[1-9][0-9]*)(?!\S)")

    def read() -> int:
        number = int(word(slot, pattern))
        hold(slot, number)
        return number

    return read


def real(slot: Slot, digits: int | None) -> Callable[[], Any]:
    pattern = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?(?!\S)")

    def read() -> float:
        number = float(word(slot, pattern))
        need(digits is None or round(number, digits) == number, f"{slot.name} has too many digits")
        hold(slot, number)
        return number

    return read


def choice(slot: Slot, choices: list[Any]) -> Callable[[], Any]:
    pattern, by_word = re.compile(r"\S+"), {str(it): it for it in choices}

    def read() -> Any:
        found = word(slot, pattern)
        need(found in by_word, f"{slot.name} is none of {choices}")
        known[slot.key] = by_word[found]
        return by_word[found]

    return read


def text(slot: Slot, alphabet: str | None, has_spaces: bool) -> Callable[[], Any]:
    pattern = re.compile(r"[^\n]*" if has_spaces else r"\S+")

    def read() -> str:
        found = "" if (slot.low or has_spaces) and not at_end() and at_line_end() else word(slot, pattern)
        need(alphabet is None or set(found) <= set(alphabet), f"a letter is not among {alphabet}")
        hold(slot, len(found))
        return found

    return read


def line(inner: Callable[[], Any]) -> Callable[[], Any]:
    def read() -> Any:
        global place
        value = inner()
        need(data[place : place + 1] == "\n", "the line should end here")
        place += 1
        return value

    return read


def record(*parts: Callable[[], Any]) -> Callable[[], Any]:
    return lambda: tuple(part() for part in parts)


def items(
    slot: Slot,
    item: Callable[[], Any],
    is_done: Callable[[], bool] | None,
    rules: list[Callable[[list[Any]], None]],
) -> Callable[[], Any]:
    def read() -> list[Any]:
        found: list[Any] = []
        count = slot.low() if slot.low else 0
        while not is_done() if is_done else len(found) < count:
            found.append(item())
        hold(slot, len(found))
        for rule in rules:
            rule(found)
        return found

    return read


def in_order(found: list[Any]) -> None:
    need(found == sorted(found), "the values are not sorted")


def distinct(found: list[Any]) -> None:
    need(len(set(found)) == len(found), "the values are not distinct")


def permutation(slot: Slot) -> Callable[[list[Any]], None]:
    def rule(found: list[Any]) -> None:
        first = int(slot.low()) if slot.low else 1
        need(sorted(found) == list(range(first, first + len(found))), "the values are no permutation")

    return rule


def graph(
    slot: Slot, ends: list[int], tree: bool, connected: bool, simple: bool
) -> Callable[[list[Any]], None]:
    def rule(rows: list[Any]) -> None:
        vertices = range(int(slot.low()), int(slot.high()) + 1) if slot.low and slot.high else range(0)
        edges = [frozenset(row[end] for end in ends) for row in rows]
        need(all(vertex in vertices for edge in edges for vertex in edge), "an edge leaves the vertices")
        need(not simple or len({it for it in edges if len(it) == 2}) == len(edges), "the graph is not simple")
        need(not tree or len(edges) == max(len(vertices) - 1, 0), "the graph is not a tree")
        neighbours: dict[int, list[int]] = {}
        for edge in edges:
            for vertex in edge:
                neighbours.setdefault(vertex, []).extend(edge)
        waiting = list(vertices[:1])
        reached = set(waiting)
        while waiting:
            new = set(neighbours.get(waiting.pop(), [])) - reached
            reached |= new
            waiting.extend(new)
        need(not connected or len(reached) == len(vertices), "the graph is not connected")

    return rule


def validate(whole: Callable[[], Any]) -> None:
    whole()
    need(at_end(), "more follows the end of the input")
    for slot, total in sums.items():
        need(slot.total and total <= slot.total(), f"the sum of {slot.name} is too large")
    sys.exit(42)
