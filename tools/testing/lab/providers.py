# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Our providers, built for a guest by the scripts of "make providers"."""

import shutil
from pathlib import Path

import archive
import userland
from arch import AMD64
from common import BUILD, CACHE, TREE, LabError, cached, locked, pipeline, run, step

FOLDER = "providers"
SCRIPTS = TREE / FOLDER
# The packaging test builds here too, so that the two share their objects.
WORK = BUILD / "providers-lab"
NAMES = ("erdma", "bnxt_re")


def installed_source(version: str) -> Path:
    path = CACHE / "rdma-core" / f"source-{version}"
    with locked(path):
        if not path.exists():
            with step(f"fetching the source of rdma-core {version}"):
                run(SCRIPTS / "fetch", path)
    return path


def suite_source(suite: str) -> Path:
    """The upstream source of the rdma-core that --rdma-core gives a guest."""
    def fill(out: Path) -> None:
        with archive.opened(AMD64.name, suite, kind="deb-src") as debian:
            debian.apt("apt-get", "source", "--tar-only", "rdma-core")
            pipeline('tar -xf rdma-core_*.orig.tar.?z --strip-components=1 -C "$1"', out,
                     cwd=debian.scratch / "archives")

    source = cached(CACHE / "rdma-core" / f"source-{suite}",
                    f"fetching the source of Debian {suite}'s rdma-core", fill)
    release = pipeline('. "$1"; release_of "$2"', SCRIPTS / "common.sh", source).strip()
    layer = userland.rdma_core(AMD64, suite)
    if not any(layer.glob(f"usr/lib/*/libibverbs.so.*.{release}")):
        raise LabError(f"{layer} and {source} hold different releases; remove both")
    return source


def built(suite: str) -> tuple[Path, Path]:
    """The source and the objects for a Debian suite, or else for the root's rdma-core."""
    name = suite or run("dpkg-query", "-Wf", "${Version}", "ibverbs-providers")
    source = suite_source(suite) if suite else installed_source(name)
    objects = WORK / name / "objects"
    with locked(WORK), step(f"building our providers for rdma-core {name}"):
        run("env", "WERROR=1", SCRIPTS / "compile", source, objects)
    return source, objects


def copy(suite: str, target: Path) -> None:
    """Put them where the guest's init looks for providers."""
    _, objects = built(suite)
    (target / "providers").mkdir(exist_ok=True)
    with locked(WORK):
        for name in NAMES:
            for path in objects.glob(f"lib/lib{name}-rdmav*.so"):
                shutil.copy(path, target / "providers")
