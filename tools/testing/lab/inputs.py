# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Which files a job reads, and a digest of them and of the root around them.

Every file of the tree is an input of every job, unless OPTIONAL names it.  A
file that nobody has thought about therefore causes a run too many, never one
too few.
"""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import build
from common import BUILD, KERNELS, STATE, TREE, locked, run, stamp

EVERYTHING = "."
# These count only for a job that names them, in the plan or in its scripts.
OPTIONAL = (
    *map(build.driver_folder, build.DRIVERS),
    ".ci", "Documentation", "MAINTAINERS", "README.md", "debian", "rpm", "scripts/coccinelle",
    "providers", "tools/hca-doctor", "tools/hca-settings",
    *(f"tools/testing/{name}" for name in (
        "apps", "bench", "compare", "exceptions", "guest", "kmod", "packaging", "plan", "unit",
        "verbs",
        "lab/layers.py", "lab/lint.py", "lab/manual.py", "lab/resume_test.py", "lab/uapi.py")))
EXCEPTIONS = "tools/testing/exceptions"
# What every guest runs before and after its tests, or has on its path.
GUEST_SCRIPTS = tuple(f"tools/testing/guest/{name}" for name in (
    "initrd.sh", "init", "bin", "tests/unload.sh", "tests/checkers.sh"))
# The variables with which a caller can change a build or a host test.
VARIABLES = (*build.VARIABLES, "ASAN_OPTIONS", "SEED", "UBSAN_OPTIONS")
# A script's way into the tree: the path as far as it is spelt out, and what follows.
TREE_PATH = re.compile(r'(?:\$TREE\b|\$\{TREE\b\}?|\bBASH_SOURCE\b)"?(/[-\w./+]*)?"?([$*?{[]?)')
DECLARATION = re.compile(r"^# Reads: (.*)", re.MULTILINE)


def is_under(path: str, places: Iterable[str]) -> bool:
    return any(place in (EVERYTHING, path) or path.startswith(f"{place}/") for place in places)


def named_by(text: str) -> set[str]:
    """The places that a script reads.

    Where it computes a path, that is the whole directory, unless the script
    says what it reads there in lines that start with "# Reads:".
    """
    declared = {place for line in DECLARATION.findall(text) for place in line.split()}
    places = set(declared)
    for path, computed in TREE_PATH.findall(text):
        if path and not computed:
            places.add(os.path.normpath(f".{path}"))
        elif not declared:
            places.add(os.path.normpath("." + path.rpartition("/")[0]))
    return places


def follow(tree: Path, start: Iterable[str]) -> tuple[set[str], str]:
    """The places that are reached from some through scripts, and the scripts' text."""
    places, pending, text = set(), set(start), ""
    while pending:
        place = pending.pop()
        places.add(place)
        path = tree / place
        if place == EVERYTHING or is_under(place, [BUILD.name]):
            continue
        for script in [path] if path.is_file() else path.rglob("*.sh"):
            source = script.read_text(errors="replace")
            text += source
            pending |= named_by(source) - places
    return places, text


def places_read(tree: Path, start: Iterable[str]) -> set[str]:
    """Like follow(), with the sources of the programs and modules that are named."""
    places, text = follow(tree, start)
    return places | {str(build.folder(part).relative_to(TREE))
                     for part in (*build.PROGRAMS, "kmod") if build.named_in(text, part)}


def listing(tree: Path) -> list[str]:
    """The files that .gitignore does not exclude, also where the tree is no checkout."""
    empty = BUILD / "records/git"
    with locked(empty):
        if not (empty / "HEAD").exists():
            run("git", "init", "-q", "--bare", "--template=", empty)
    names = run("git", f"--git-dir={empty}", f"--work-tree={tree}", "ls-files", "-z",
                "--others", "--exclude-standard", cwd=tree)
    return [name for name in names.split("\0") if (tree / name).is_file()]


def surroundings() -> str:
    """All that matters outside the tree: the root's packages and kernels, and variables."""
    return repr([run("dpkg-query", "-W"), [(STATE / series).read_text() for series in KERNELS],
                 [os.environ.get(name) for name in VARIABLES]])


class Snapshot:
    """The tree's files at one moment."""

    def __init__(self, tree: Path = TREE) -> None:
        self.tree = tree
        self.surroundings = surroundings()
        # A stamp also shows a change that has been undone.
        self.stamps: dict[str, tuple[int, ...]] = {}
        self.contents: dict[str, tuple[bool, str]] = {}
        for name in listing(tree):
            # A checkout may remove a file at this very moment.
            with suppress(FileNotFoundError):
                self.stamps[name] = stamp(tree / name)
                self.contents[name] = (os.access(tree / name, os.X_OK),
                                       hashlib.sha256((tree / name).read_bytes()).hexdigest())

    def files(self, reads: Iterable[str]) -> list[str]:
        places = places_read(self.tree, reads)
        return sorted(name for name in self.contents
                      if not is_under(name, OPTIONAL) or is_under(name, places))

    def digest(self, reads: Iterable[str]) -> str:
        contents = [(name, self.contents[name]) for name in self.files(reads)]
        return hashlib.sha256(repr([self.surroundings, contents]).encode()).hexdigest()

    def is_untouched_in(self, later: "Snapshot", reads: Iterable[str]) -> bool:
        names = {*self.files(reads), *later.files(reads)}
        return (self.surroundings == later.surroundings
                and all(self.stamps.get(name) == later.stamps.get(name) for name in names))
