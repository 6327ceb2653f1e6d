"""Called as `check INPUT ANSWER FEEDBACK_FOLDER < OUTPUT`. Exits with 42 to accept and 43 to reject."""

import sys
from pathlib import Path
from typing import NoReturn

input_file, answer_file, feedback = map(Path, sys.argv[1:4])


def reject(why: str) -> NoReturn:
    (feedback / "teammessage.txt").write_text(why)
    sys.exit(43)


goal = tuple(map(int, input_file.read_text().split()))
shortest = len(answer_file.read_text().strip())
# A wrong program may print any bytes at all.
route = sys.stdin.buffer.read().decode(errors="replace").strip()

if not set(route) <= set("UDLR"):
    reject("the output is not one word of the letters U, D, L and R")
end = (route.count("R") - route.count("L"), route.count("U") - route.count("D"))
if end != goal:
    reject(f"the route ends at {end}, not at {goal}")
if len(route) > shortest:
    reject(f"the route has {len(route)} moves, but {shortest} are enough")
sys.exit(42)
