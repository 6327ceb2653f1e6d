#!/bin/sh
# Judges submission/ and writes results/results.json. Gradescope copies this script from source/ to /autograder.
set -eu

root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
exec "$root/source/minos" autograde "$root"
