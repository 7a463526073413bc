# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The QEMU plugin that counts cache lines, built for the root's QEMU."""

from pathlib import Path

import archive
from arch import AMD64
from common import BUILD, CACHE, TESTING, LabError, cached, locked, pipeline, run

SOURCE = TESTING / "plugin/plugin.c"
LIBRARY = BUILD / "plugin/plugin.so"


def header_directory() -> Path:
    """The interface changes between releases, and only Debian's source package has it."""
    version = run("dpkg-query", "-Wf", "${source:Version}", "qemu-system-x86")

    def fill(out: Path) -> None:
        with archive.opened(AMD64.name, "trixie-backports", kind="deb-src") as debian:
            try:
                debian.apt("apt-get", "source", "--tar-only", f"qemu={version}")
            except LabError as error:
                raise LabError(f"{error}\nIf Debian has replaced QEMU {version}, run "
                               '"lab clean", so that the lab installs the new one.') from None
            pipeline('tar -xOf qemu_*.orig.tar.?z --wildcards "*/qemu-plugin.h" >"$1"',
                     out / "qemu-plugin.h", cwd=debian.scratch / "archives")

    return cached(CACHE / "qemu" / version.replace(":", "-"),
                  f"fetching the plugin header of QEMU {version}", fill)


def build() -> None:
    """A running QEMU keeps the old library, because the new one is another file."""
    glib = run("pkgconf", "--cflags", "--libs", "glib-2.0").split()
    draft = LIBRARY.with_suffix(".new")
    with locked(LIBRARY):
        run("gcc", "-O2", "-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror", "-shared",
            "-fPIC", "-isystem", header_directory(), "-o", draft, SOURCE, *glib)
        draft.replace(LIBRARY)
