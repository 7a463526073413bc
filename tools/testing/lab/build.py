# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Incremental builds of the tree's modules and programs, under build/."""

import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from common import BUILD, CPUS, TESTING, TREE, locked, run, step
from kernel import Kernel

DRIVERS = ("erdma", "bnxt_re")
PROGRAMS = ("model", "verbs", "unit", "bench", "install")
# The folders of the programs that are not named after theirs.
FOLDERS = {"install": "packaging", "features": "compare/features"}
KMOD = "tools/testing/kmod"
# A program's rule in a Makefile, or a module's line in a Kbuild.
PRODUCT = re.compile(r"^(?:\$\(O\)/|obj-m\s*[:+]?=\s*)([-\w]+)(?::|\.o\b)",
                     re.MULTILINE)
MODULE_SOURCES = ("Kbuild", "VERSION", "compat", "drivers", "include",
                  "scripts")
# Line numbers are enough to read an oops, and build faster than all of DWARF.
KBUILD_FLAGS = ("W=1", "KCFLAGS=-Werror -g1")


def mirror(names: Iterable[str], out: Path) -> None:
    """Link sources into out: before 6.13 kbuild writes beside them."""
    out.mkdir(parents=True, exist_ok=True)
    run("find", out, "-xtype", "l", "-delete")
    for name in names:
        listing = run("find", name, "-type", "f", "-regextype", "egrep", "!",
                      "-regex", r".*(/\..*|/generated/.*|\.(o|ko|mod|mod\.c|order|symvers))",
                      cwd=TREE) if (TREE / name).exists() else ""
        for path in listing.splitlines():
            link = out / path
            if not link.exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(TREE / path)


def built(directory: Path, messages: str) -> list[Path]:
    """Pass on what kbuild said, and return the modules that it made."""
    print(messages, end="", file=sys.stderr)
    return [(directory / line).with_suffix(".ko") for line in
            (directory / "modules.order").read_text().split()]


def kbuild_drivers(kernel: Kernel, names: Iterable[str], *args: str) -> str:
    out = BUILD / kernel.series
    mirror(MODULE_SOURCES, out)
    return kernel.kbuild(out, *KBUILD_FLAGS, *kernel.driver_flags,
                         f"DRIVERS={' '.join(names)}", *args)


def drivers(kernel: Kernel, names: Sequence[str]) -> list[Path]:
    """Build our drivers and the library under them."""
    with step(f"building {' and '.join(names)} for Linux {kernel.series}"):
        return built(BUILD / kernel.series, kbuild_drivers(kernel, names))


def test_modules(kernel: Kernel) -> list[Path]:
    out = BUILD / kernel.series
    mirror([*MODULE_SOURCES, KMOD], out)
    with step(f"building the test module for Linux {kernel.series}"):
        return built(out / KMOD, kernel.kbuild(out / KMOD, *KBUILD_FLAGS))


def exclusive(kernel: Kernel) -> AbstractContextManager[None]:
    """Hold this while building a kernel's modules, and while reading them."""
    return locked(BUILD / kernel.series)


def folder(part: str) -> Path:
    return TESTING / FOLDERS.get(part, part)


def programs(name: str) -> Path:
    """Build a directory of programs, and return where they are."""
    out = BUILD / name
    with locked(out), step(f"building {folder(name).relative_to(TREE)}"):
        out.mkdir(exist_ok=True)
        run("make", "-s", f"-j{CPUS}", "-C", folder(name), f"O={out}")
    return out


def named_in(text: str | None, part: str) -> bool:
    """Whether text names something that a part makes; None names it all."""
    rules = "".join((folder(part) / name).read_text()
                    for name in ("Makefile", "Kbuild")
                    if (folder(part) / name).exists())
    return any(text is None or name in text for name in PRODUCT.findall(rules))


def programs_in(text: str | None) -> list[str]:
    return [part for part in PROGRAMS if named_in(text, part)]
