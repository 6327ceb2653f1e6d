#!/usr/bin/env bash
# plain.sh CLASS TESTS: builds, runs and compares each student's program, two students at a time.
set -euo pipefail

grade() {
    local student=$1 tests=$2 run
    if [[ -f $student/main.cpp ]]; then
        g++ -O2 "$student/main.cpp" -o "$student/main"
        run=("$student/main")
    elif [[ -f $student/Main.java ]]; then
        javac "$student/Main.java"
        run=(java -cp "$student" Main)
    else
        run=("$PYTHON" "$student/main.py")
    fi
    for input in "$tests"/*.in; do
        "${run[@]}" <"$input" >"$student/output"
        cmp -s "$student/output" "${input%.in}.ans"
    done
}

export -f grade
printf '%s\0' "$1"/* | xargs -0 -P 2 -I {} bash -e -c 'grade "$@"' grade {} "$2"
