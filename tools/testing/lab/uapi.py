#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Check include/uapi/ against the headers that Debian's providers were built with."""

import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from common import CACHE, TREE, LabError, locked, pipeline, run, step
from ktap import Suite

HEADERS = ("erdma-abi.h", "bnxt_re-abi.h")
# Linux has since given the same bit another name and meaning.
RETIRED = ("BNXT_RE_QP_REQ_MASK_VAR_WQE_SQ_SLOTS",)
TARGETS = ("x86_64-linux-gnu", "i386-linux-gnu", "aarch64-linux-gnu")
FETCH = r"""
sed 's/^deb /deb-src /;q' /etc/apt/sources.list >sources.list
mkdir lists
apt=(-o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::State::Lists=$PWD/lists"
     -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
apt-get "${apt[@]}" update --error-on=any
apt-get "${apt[@]}" source --tar-only "rdma-core=$1"
tar -xf rdma-core_*.orig.tar.?z --strip-components=2 --wildcards '*/kernel-headers/rdma'
mv rdma "$2"
"""


def packaged_headers() -> Path:
    """No binary package holds them, so they come from the source package."""
    version = run("dpkg-query", "-Wf", "${source:Version}", "ibverbs-providers")
    path = CACHE / "rdma-core" / version
    with locked(path):
        if not path.exists():
            draft = path.with_name("draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            with step(f"fetching the source of rdma-core {version}"):
                pipeline(FETCH, version, path, cwd=draft)
            shutil.rmtree(draft)
    return path


def claims(header: str) -> Iterator[str]:
    """C conditions between a header's names, with "_theirs" added, and ours."""
    for name, body in re.findall(r"struct (\w+) {(.*?)}", header, re.DOTALL):
        ours, theirs = f"struct {name}", f"struct {name}_theirs"
        # A structure may grow at its end.
        yield f"sizeof({ours}) >= sizeof({theirs})"
        yield f"_Alignof({ours}) == _Alignof({theirs})"
        for field in re.findall(r"(\w+);", body):
            for measure in ("__builtin_offsetof", "FIELD_SIZE"):
                yield f"{measure}({ours}, {field}) == {measure}({theirs}, {field})"
    for name in re.findall(r"^(?:#define|)[ \t]+((?:ERDMA|BNXT)_\w+)", header,
                           re.MULTILINE):
        if name not in RETIRED:
            yield f"(long long){name} == (long long){name}_theirs"


def mismatches(ours: Path, header: str) -> str:
    header = re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)
    source = "\n".join([
        f'#include "{ours}"',
        re.sub(r"(?i)\w*(erdma|bnxt)_\w+", r"\g<0>_theirs", header),
        "#define FIELD_SIZE(type, field) sizeof(((type *)0)->field)",
        *(f'_Static_assert({claim}, "");' for claim in claims(header))])
    try:
        for target in TARGETS:
            pipeline('clang -target "$1" -isystem "/usr/include/$1" '
                     '-fsyntax-only -xc - <<<"$2"', target, source)
    except LabError as error:
        return str(error)
    return ""


def main() -> int:
    packaged, suite = packaged_headers(), Suite()
    for name in HEADERS:
        ours, header = TREE / "include/uapi/rdma" / name, (packaged / name).read_text()
        planted = mismatches(ours, header.replace("__u32", "__u16", 1))
        for case, problem in {
            "matches rdma-core's": mismatches(ours, header),
            "differs from a copy with a narrowed field":
                "" if "static assertion failed" in planted else "no mismatch",
        }.items():
            suite.check(f"{name} {case}", not problem, problem)
    return suite.end()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except LabError as error:
        sys.exit(f"uapi: {error}")
