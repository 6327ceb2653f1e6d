#!/bin/sh
# Gradescope runs this once, as root, to build the autograder's image.
set -eu

# COMMAND:PACKAGE for each language that students may use. Others are
# go:golang-go, kotlinc:kotlin, pypy3:pypy3 and rustc:rustc.
toolchains="gcc:gcc g++:g++ javac:default-jdk-headless node:nodejs python3:python3"

here=$(dirname "$0")
chmod +x "$here/minos"
if ! "$here/minos" --version; then
    echo "This build of Minos does not run in this image; export again with the static one for x86-64." >&2
    exit 1
fi

# Beside them, whatever the problem's own programs are written in.
if find "$here"/problem-* -name '*.rs' ! -path '*/solutions/*' ! -path '*/submissions/*' | grep -q .; then
    toolchains="$toolchains rustc:rustc"
fi

# And the framework of its suite.
set --
case $(sed -n 's/^ *framework *= *.\([a-z0-9]*\).*/\1/p' "$here"/problem-*/problem.toml 2>/dev/null) in
    pytest) set -- python3-pytest ;;
    junit) set -- junit4 junit5 libassertj-core-java ;;
    gtest) set -- libgtest-dev libgmock-dev ;;
    catch2) set -- catch2 ;;
esac
for toolchain in $toolchains; do
    command -v "${toolchain%:*}" >/dev/null || set -- "$@" "${toolchain#*:}"
done
if [ $# -gt 0 ]; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
fi
