# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What a guest runs instead of, or on top of, the programs of the lab's root."""

import shutil
from pathlib import Path

import archive
from arch import AMD64, Arch
from common import CACHE, LAB, cached, digest, words

FOREIGN_PACKAGES = LAB / "packages.arm64"
RDMA_CORE_PACKAGES = ("libibverbs1", "ibverbs-providers", "ibverbs-utils", "librdmacm1t64",
                      "rdmacm-utils")


def root(arch: Arch) -> Path:
    """A guest's root.  No program of a foreign one is run on the host."""
    def fill(out: Path) -> None:
        with archive.opened(arch.name, "trixie") as debian:
            debian.unpack_with_dependencies(out, *words(FOREIGN_PACKAGES))
        # The packages' own scripts would do the rest.
        for name in ("passwd", "group", "nsswitch.conf", "hosts"):
            shutil.copy(f"/etc/{name}", out / "etc")
        (out / "usr/bin/awk").symlink_to("mawk")

    if arch == AMD64:
        return CACHE / "root"
    return cached(CACHE / "userland" / f"{arch.name}-{digest(FOREIGN_PACKAGES)}",
                  f"unpacking a root for {arch.name} guests", fill)


def rdma_core(arch: Arch, suite: str) -> Path:
    """The libraries, providers and tools of another Debian suite, as a layer over the root."""
    def fill(out: Path) -> None:
        with archive.opened(arch.name, suite) as debian:
            # The library for connections had no suffix before trixie.
            known = debian.apt("apt-cache", "pkgnames", "librdmacm").split()
            debian.unpack(out, *(name if name in known else name.removesuffix("t64")
                                 for name in RDMA_CORE_PACKAGES))

    return cached(CACHE / "userland" / f"rdma-core-{suite}-{arch.name}",
                  f"unpacking the rdma-core of Debian {suite}", fill)
