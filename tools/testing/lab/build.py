# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Incremental builds of the tree's modules and programs, under build/."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from common import BUILD, CPUS, TESTING, TREE, locked, run
from kernel import Kernel

DRIVERS = ("erdma", "bnxt_re")
PROGRAMS = ("model", "verbs", "unit")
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
                      "-regex", r".*(/\..*|\.(o|ko|mod|mod\.c|order|symvers))",
                      cwd=TREE) if (TREE / name).exists() else ""
        for path in listing.splitlines():
            link = out / path
            if not link.exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(TREE / path)


def kbuild(kernel: Kernel, directory: Path, *args: str) -> list[Path]:
    """Build the modules of a directory, and return them."""
    print(kernel.kbuild(directory, *KBUILD_FLAGS, *args), end="",
          file=sys.stderr)
    return [(directory / line).with_suffix(".ko") for line in
            (directory / "modules.order").read_text().split()]


def drivers(kernel: Kernel, names: Iterable[str], *args: str) -> list[Path]:
    """Build our drivers and the library under them."""
    out = BUILD / kernel.series
    with locked(out):
        mirror(MODULE_SOURCES, out)
        return kbuild(kernel, out, f"DRIVERS={' '.join(names)}", *args)


def test_modules(kernel: Kernel) -> list[Path]:
    name = "tools/testing/kmod"
    if not (TREE / name).exists():
        return []
    out = BUILD / kernel.series
    with locked(out):
        mirror([name], out)
        return kbuild(kernel, out / name)


def programs(name: str) -> Path:
    """Build a directory of programs, and return where they are."""
    out = BUILD / name
    if (TESTING / name / "Makefile").exists():
        with locked(out):
            out.mkdir(exist_ok=True)
            run("make", "-s", f"-j{CPUS}", "-C", TESTING / name, f"O={out}")
    return out


def used_by(scripts: list[Path]) -> list[str]:
    """The test programs and modules that scripts name; all, for no script."""
    text = "".join(script.read_text() for script in scripts)
    parts = []
    for part in ("verbs", "unit", "kmod"):
        rules = "".join(file.read_text()
                        for file in (TESTING / part).glob("[MK][ab]*"))
        products = re.findall(r"^(?:\$\(O\)/|obj-m\s*[:+]?=\s*)([-\w]+)(?::|\.o$)",
                              rules, re.MULTILINE)
        if not scripts or any(name in text for name in products):
            parts.append(part)
    return parts
