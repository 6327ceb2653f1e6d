# shellcheck shell=bash
# Collects the Debian packages of missing programs, and installs them in one go.

missing=()
# Debian puts nats-server here, where an ordinary user's PATH does not look.
PATH="$PATH:/usr/sbin"

# need PROGRAM PACKAGE
need() {
    command -v "$1" >/dev/null || missing+=("$2")
}

install_missing() {
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Not Debian or Ubuntu: tests skip unless you install your system's ${missing[*]}." >&2
        return 0
    fi
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    echo "About to install with apt-get, as root: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
    missing=()
}
