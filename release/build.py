#!/usr/bin/env python3
"""Builds the release files: a static binary in a tarball, a wheel that holds it, and their checksums."""

import argparse
import base64
import gzip
import hashlib
import io
import json
import os
import struct
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = "minos-judge"
LICENSES = ["LICENSE-APACHE", "LICENSE-MIT"]
ELF_MACHINES = {62: "x86_64", 183: "aarch64"}
ELF_INTERPRETER = 3
# 1980, the earliest that a zip can hold. A fixed time gives the same archives for the same binary.
EPOCH = 315532800


class File(NamedTuple):
    name: str
    contents: bytes
    mode: int = 0o644


class Binary(NamedTuple):
    contents: bytes
    machine: str
    is_static: bool


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(target: Path) -> Path:
    lookup = target / "name_lookup.o"
    target.mkdir(parents=True, exist_ok=True)
    output_of("cc", "-O2", "-fPIE", "-c", "release/name_lookup.c", "-o", lookup)
    # Only the last step differs from an ordinary release build, so the two share all the rest.
    # The object comes after the C library, so the linker is told in advance what it needs from there.
    links = [lookup, "-Wl,--undefined=__nss_configure_lookup"]
    flags = ["-Ctarget-feature=+crt-static", *(f"-Clink-arg={link}" for link in links)]
    messages = "--message-format=json-render-diagnostics"
    lines = output_of("cargo", "rustc", "--release", "--locked", "--bin=minos", messages, "--", *flags)
    return next(Path(path) for line in lines.splitlines() if (path := json.loads(line).get("executable")))


def read_binary(path: Path, version: str) -> Binary:
    contents = path.read_bytes()
    machine = ELF_MACHINES.get(int.from_bytes(contents[18:20], "little"))
    if not contents.startswith(b"\x7fELF\x02") or machine is None:
        sys.exit(f"{path}: is not a Linux program for x86-64 or AArch64; give a build of Minos")
    said = output_of(path.resolve(), "--version").strip()
    if said != f"minos {version}":
        sys.exit(f"{path}: is `{said}`, but this checkout is {version}; build it again")
    start, size, count = struct.unpack_from("<Q14xHH", contents, 32)
    segments = [struct.unpack_from("<I", contents, start + index * size)[0] for index in range(count)]
    return Binary(contents, machine, ELF_INTERPRETER not in segments)


def notices(packages: list[dict[str, Any]]) -> File:
    """The licences of the crates in the binary, most of which ask to go with every copy."""
    tree = output_of("cargo", "tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    parts = ["The static binary holds the GNU C Library, under the LGPL 2.1 or later, and these crates.\n"]
    for crate in packages:
        if crate["name"] != PACKAGE and (crate["name"], f"v{crate['version']}") in linked:
            parts.append(f"==== {crate['name']} {crate['version']}: {crate['license']}\n")
            for path in sorted(Path(crate["manifest_path"]).parent.iterdir()):
                if path.is_file() and path.name.upper().startswith(("LICEN", "COPYING", "NOTICE")):
                    parts.append(path.read_text("utf-8", "replace"))
    return File("THIRD-PARTY", "\n".join(parts).encode())


def from_checkout(*names: str) -> list[File]:
    return [File(name, (ROOT / name).read_bytes()) for name in names]


def tarball(package: dict[str, Any], binary: Binary, licenses: list[File]) -> File:
    folder = f"minos-{package['version']}-{binary.machine}-linux"
    files = [File("minos", binary.contents, 0o755), *from_checkout("README.md", "CHANGELOG.md"), *licenses]
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for file in files:
            entry = tarfile.TarInfo(f"{folder}/{file.name}")
            entry.size, entry.mode, entry.mtime = len(file.contents), file.mode, EPOCH
            archive.addfile(entry, io.BytesIO(file.contents))
    return File(f"{folder}.tar.gz", gzip.compress(packed.getvalue(), 6, mtime=EPOCH))


def headers(*fields: tuple[str, str]) -> bytes:
    return "".join(f"{name}: {value}\n" for name, value in fields).encode()


def wheel(package: dict[str, Any], binary: Binary, licenses: list[File]) -> File:
    stem = f"{PACKAGE.replace('-', '_')}-{package['version']}"
    # Only a static binary runs whatever the C library is. Package indexes refuse the plain tag.
    systems = ["manylinux2014", "manylinux_2_17", "musllinux_1_1"] if binary.is_static else ["linux"]
    platforms = [f"{system}_{binary.machine}" for system in systems]
    metadata = headers(
        ("Metadata-Version", "2.4"),
        ("Name", PACKAGE),
        ("Version", package["version"]),
        ("Summary", package["description"]),
        ("Keywords", ",".join(package["keywords"])),
        ("License-Expression", package["license"]),
        *(("License-File", file.name) for file in licenses),
        ("Description-Content-Type", "text/markdown"),
    )
    tags = (("Tag", f"py3-none-{platform}") for platform in platforms)
    about = headers(("Wheel-Version", "1.0"), ("Generator", PACKAGE), ("Root-Is-Purelib", "false"), *tags)
    files = [
        File(f"{stem}.data/scripts/minos", binary.contents, 0o755),
        *(File(f"{stem}.dist-info/licenses/{file.name}", file.contents) for file in licenses),
        File(f"{stem}.dist-info/METADATA", metadata + b"\n" + (ROOT / "README.md").read_bytes()),
        File(f"{stem}.dist-info/WHEEL", about),
    ]
    record = f"{stem}.dist-info/RECORD"
    files.append(File(record, f"{''.join(map(record_line, files))}{record},,\n".encode()))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(file.name)
            entry.external_attr = (0o100000 | file.mode) << 16
            archive.writestr(entry, file.contents, zipfile.ZIP_DEFLATED)
    return File(f"{stem}-py3-none-{'.'.join(platforms)}.whl", packed.getvalue())


def record_line(file: File) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(file.contents).digest()).rstrip(b"=").decode()
    return f"{file.name},sha256={digest},{len(file.contents)}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, help="pack this build of Minos, and build none")
    parser.add_argument("--out", type=Path, help="the folder to write to; by default target/dist")
    parser.add_argument("--tag", help="stop unless this git tag is `v` and the version")
    arguments = parser.parse_args()

    host = output_of("rustc", "--print=host-tuple").strip()
    query = ["--locked", "--format-version=1", f"--filter-platform={host}"]
    metadata = json.loads(output_of("cargo", "metadata", *query))
    package = next(package for package in metadata["packages"] if package["name"] == PACKAGE)
    version, target = package["version"], Path(metadata["target_directory"])
    if arguments.tag not in (None, f"v{version}"):
        sys.exit(f"the tag is {arguments.tag}, but Cargo.toml has {version}; tag this commit v{version}")
    binary = read_binary(arguments.binary or build(target), version)
    if not binary.is_static and not arguments.binary:
        sys.exit("the build is not static; see that RUSTFLAGS does not turn off crt-static")

    licenses = [*from_checkout(*LICENSES), notices(metadata["packages"])]
    files = [tarball(package, binary, licenses), wheel(package, binary, licenses)]
    sums = "".join(f"{hashlib.sha256(file.contents).hexdigest()}  {file.name}\n" for file in files)
    out = arguments.out or target / "dist"
    out.mkdir(parents=True, exist_ok=True)
    for file in [*files, File("SHA256SUMS", sums.encode())]:
        (out / file.name).write_bytes(file.contents)
        print(os.path.relpath(out / file.name))


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
