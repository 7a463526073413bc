# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Incremental builds of the tree's modules and programs, under build/."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import userland
from arch import AMD64, Arch
from common import BUILD, CPUS, LAB, TESTING, TREE, locked, run, stamp, step
from kernel import Kernel

DRIVERS = ("erdma", "bnxt_re")
PROGRAMS = ("model", "verbs", "unit", "bench", "apps", "install")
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
# The variables with which a caller can change a build.
VARIABLES = ("ARCH", "CC", "CFLAGS", "CPPFLAGS", "CROSS_COMPILE", "DRIVERS", "KCPPFLAGS", "KDIR",
             "LDFLAGS", "LLVM")
PACKAGES = Path("/var/lib/dpkg/status")


def variables() -> list[str | None]:
    return [os.environ.get(name) for name in VARIABLES]


def driver_folder(name: str) -> str:
    return f"drivers/infiniband/hw/{name}"


def sources(names: Iterable[str]) -> list[str]:
    """The files under the names, without what a build in the tree has left there."""
    return sorted(run("find", *(name for name in names if (TREE / name).exists()),
                      "-type", "f", "-regextype", "egrep", "!", "-regex",
                      r".*(/\..*|/(generated|__pycache__)/.*|\.(o|ko|mod|mod\.c|order|symvers))",
                      cwd=TREE).splitlines())


def mirror(names: Iterable[str], out: Path) -> None:
    """Link sources into out: before 6.13 kbuild writes beside them."""
    out.mkdir(parents=True, exist_ok=True)
    run("find", out, "-xtype", "l", "-delete")
    for path in sources(names):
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


def strip(kernel: Kernel, module: Path, target: Path) -> None:
    run(f"{kernel.arch.cross}strip", "--strip-debug", "-o", target / module.name, module)


def copy_stripped(kernel: Kernel, name: str, make: Callable[[], list[Path]],
                  more_sources: Sequence[str], target: Path) -> None:
    """Give a guest the modules that make() builds.

    Even with nothing to do, kbuild takes seconds, and it links again whenever
    another driver is asked for.  So the modules are kept until a source changes.
    """
    kept = BUILD / "modules" / kernel.series / name
    record = kept / "stamps"
    paths = [*(TREE / path for path in sources([*MODULE_SOURCES, *more_sources])),
             *sorted(LAB.glob("*.py")), kernel.headers / "Module.symvers", PACKAGES]
    with locked(kept):
        stamps = repr([[(path, stamp(path)) for path in paths], variables()])
        if not record.exists() or record.read_text() != stamps:
            shutil.rmtree(kept, ignore_errors=True)
            kept.mkdir()
            with exclusive(kernel):
                for module in make():
                    strip(kernel, module, kept)
            record.write_text(stamps)
        for module in kept.glob("*.ko"):
            shutil.copy(module, target)


def folder(part: str) -> Path:
    return TESTING / FOLDERS.get(part, part)


def programs_dir(name: str, arch: Arch = AMD64) -> Path:
    return BUILD / (name if arch == AMD64 else f"{name}-{arch.name}")


def programs(name: str, arch: Arch = AMD64) -> Path:
    """Build a directory of programs, and return where they are."""
    # The model runs on the host, whatever the guest is.
    if name == "model":
        arch = AMD64
    out = programs_dir(name, arch)
    compiler = [f"CC={arch.cross}gcc --sysroot={userland.root(arch)}"] if arch.cross else []
    with locked(out), step(f"building {folder(name).relative_to(TREE)}"):
        out.mkdir(exist_ok=True)
        # make notices a newer source, but none of these changes.
        setup = repr([(folder(name) / "Makefile").read_text(), stamp(PACKAGES), variables(),
                      sources([str(folder(name).relative_to(TREE))])])
        record = out / "setup"
        anew = [] if record.exists() and record.read_text() == setup else ["--always-make"]
        run("make", "-s", f"-j{CPUS}", *anew, "-C", folder(name), f"O={out}", *compiler)
        record.write_text(setup)
    return out


def named_in(text: str | None, part: str) -> bool:
    """Whether text names something that a part makes; None names it all."""
    rules = "".join((folder(part) / name).read_text()
                    for name in ("Makefile", "Kbuild")
                    if (folder(part) / name).exists())
    return any(text is None or name in text for name in PRODUCT.findall(rules))


def programs_in(text: str | None) -> list[str]:
    return [part for part in PROGRAMS if named_in(text, part)]
