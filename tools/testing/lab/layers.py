# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Check that references and includes go only down the layers of a driver.

References are read from the built objects, so a call from an inline function
or a macro counts for the file that uses it, and so does a function pointer.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import build
from common import BUILD, TREE, run
from kernel import Kernel

HOME = Path("drivers/infiniband/hw")
LIBRARY = "libhca"
# The directories of each module, lowest layer first; "." is the module's own.
SHARED_LAYERS = ("hw", "adapter", "verbs", "datapath")
LAYERS = {LIBRARY: (".",),
          "erdma": (*SHARED_LAYERS, "iwarp", "compat_mode", "."),
          "bnxt_re": (*SHARED_LAYERS, "p4", ".")}
INCLUDE = re.compile(r'^\s*#\s*include\s*(["<])([^">]+)', re.MULTILINE)
SYMBOLS_SHOWN = 4


@dataclass(frozen=True, order=True)
class File:
    """A source file, by its path in the tree, and the module that it is part of."""

    path: Path
    module: str

    def __str__(self) -> str:
        return str(self.path)

    @property
    def layer(self) -> str:
        home = HOME / self.module
        # Every layer above hw/ may use the device's structure.
        if self.module != LIBRARY and self.path == home / f"{self.module}.h":
            return "adapter"
        # A driver takes only its binding to an older bnxt_en from compat/.
        if self.path.is_relative_to("compat"):
            return "."
        return os.path.relpath(self.path.parent, home)

    @property
    def known(self) -> bool:
        return self.layer in LAYERS[self.module]

    def is_below(self, other: "File") -> bool:
        order = LAYERS[self.module]
        return (self.known and other.known
                and order.index(self.layer) < order.index(other.layer))


# The object of each .c file, and the symbols that each file takes from others.
Objects = dict[File, Path]
References = dict[File, dict[File, list[str]]]


def built_objects(out: Path, modules: Sequence[str]) -> Objects:
    """The objects that kbuild linked, which leaves out those of moved files."""
    objects: Objects = {}
    for module in modules:
        for line in (out / HOME / module / f"{module}.mod").read_text().split():
            path = Path(os.path.normpath(line))
            objects[File(path.with_suffix(".c"), module)] = out / path
    return objects


def references(objects: Objects) -> References:
    files = {str(path): file for file, path in objects.items()}
    definers: dict[str, list[File]] = defaultdict(list)
    uses: list[tuple[File, str]] = []
    for line in run("nm", "--extern-only", "--portability", "--print-file-name",
                    *files).splitlines():
        path, _, entry = line.rpartition(": ")
        symbol, kind = entry.split()[:2]
        if kind in "Uvw":
            uses.append((files[path], symbol))
        else:
            definers[symbol].append(files[path])
    found: References = {file: defaultdict(list) for file in objects}
    for user, symbol in uses:
        own = [file for file in definers[symbol] if file.module == user.module]
        for definer in own or definers[symbol]:
            found[user][definer].append(symbol)
    return found


def includes(tree: Path, file: File) -> Iterator[File]:
    """The headers of the modules that a file names, found as the compiler does."""
    for quote, name in INCLUDE.findall((tree / file.path).read_text()):
        beside = [file.path.parent] if quote == '"' else []
        for directory in (*beside, HOME / file.module, HOME):
            path = Path(os.path.normpath(directory / name))
            if (tree / path).is_file():
                if path.is_relative_to(HOME):
                    module = path.relative_to(HOME).parts[0]
                    if module in LAYERS:
                        yield File(path, module)
                break


def listed(symbols: list[str]) -> str:
    more = len(symbols) - SYMBOLS_SHOWN
    return ", ".join(symbols[:SYMBOLS_SHOWN]) + (f" and {more} more" if more > 0 else "")


def remedy(user: File, used: File) -> str:
    """What is wrong with one file depending on another, or nothing."""
    if used.module == user.module:
        if not user.is_below(used):
            return ""
        if used.layer in ("p4", "iwarp"):
            advice = f"go through the hooks of dev->{used.layer}"
        elif user.layer == "adapter":
            advice = "report an event through dev->events"
        else:
            advice = "have the higher layer call down"
        return f"which is in a higher layer; move what is needed down, or {advice}"
    if used.module == LIBRARY:
        return ""
    if user.module == LIBRARY:
        return f"but {LIBRARY} knows no driver; have the driver pass in an operation"
    return f"which is part of another driver; move what both need into {LIBRARY}"


def shortest_circle(start: File, uses: References) -> list[File]:
    """The files of a shortest circle through start, or none."""
    paths, seen = [[start]], {start}
    for path in paths:
        for file in sorted(uses[path[-1]]):
            if file == start:
                return path
            if file not in seen:
                seen.add(file)
                paths.append([*path, file])
    return []


def circles(uses: References) -> Iterator[str]:
    """A circle that crosses layers has an upward step, which is reported as such."""
    level: References = {
        user: {file: symbols for file, symbols in used.items() if not remedy(user, file)}
        for user, used in uses.items()}
    shown: set[frozenset[File]] = set()
    for start in sorted(level):
        circle = shortest_circle(start, level)
        if circle and frozenset(circle) not in shown:
            shown.add(frozenset(circle))
            steps = "".join(f"\n\t{user} uses {listed(uses[user][used])} of {used}"
                            for user, used in zip(circle, [*circle[1:], start]))
            yield (f"{start}: is in a circle of references; move what these files share "
                   f"into one that calls none of them:{steps}")


def faults(tree: Path, objects: Objects) -> Iterator[str]:
    sources = {*objects, *(File(path.relative_to(tree), module)
                           for module in {file.module for file in objects}
                           for path in (tree / HOME / module).rglob("*.[ch]")
                           if not path.name.endswith(".mod.c"))}
    for file in sorted(sources):
        if not file.known:
            homes = ", ".join(str(HOME / file.module / layer) for layer in LAYERS[file.module])
            yield f"{file}: its directory is no layer; move the file into one of {homes}"
        for header in includes(tree, file):
            if wrong := remedy(file, header):
                yield f"{file}: includes {header}, {wrong}"
    uses = references(objects)
    for user in sorted(uses):
        for used, symbols in sorted(uses[user].items()):
            if wrong := remedy(user, used):
                yield f"{user}: uses {listed(symbols)} of {used}, {wrong}"
    yield from circles(uses)


def check(kernel: Kernel, drivers: Sequence[str]) -> str:
    """Build the drivers, and return the faults of them and of the library."""
    with build.exclusive(kernel):
        build.drivers(kernel, drivers)
        objects = built_objects(BUILD / kernel.series, [LIBRARY, *drivers])
        return "".join(f"{fault}\n" for fault in faults(TREE, objects))


def calls(name: str, *callees: str) -> str:
    declarations = "".join(f"void {callee}(void);\n" for callee in callees)
    body = "".join(f"{callee}(); " for callee in callees)
    return f"{declarations}void {name}(void) {{ {body}}}\n"


# A small tree that keeps the rules, to which each planted fault is added.
SOUND = {
    "libhca/ring.c": calls("ring"),
    "erdma/erdma.h": '#include "adapter/cmd.h"\n',
    "erdma/adapter/cmd.h": "",
    "erdma/adapter/cmd.c": '#include "erdma.h"\n' + calls("cmd", "ring"),
    "erdma/verbs/qp.h": "",
    "erdma/verbs/qp.c": '#include "verbs/qp.h"\n' + calls("qp", "cmd"),
    "erdma/main.c": calls("probe", "qp", "cmd"),
    "bnxt_re/p4/gsi.c": calls("gsi", "ring"),
}
# Each fault's files, and a pattern for the one finding that it must cause.
PLANTED = {
    "a call to a higher layer": (
        {"erdma/adapter/eq.c": calls("eq", "qp")},
        r"adapter/eq.c: uses qp of \S+/verbs/qp.c, which is in a higher layer"),
    "a pointer to a higher layer's function": (
        {"bnxt_re/verbs/cq.c": "void gsi(void);\nvoid (*hook)(void) = gsi;\n"},
        r"verbs/cq.c: uses gsi of \S+/p4/gsi.c, which is in a higher layer"),
    "an include of a higher layer's header": (
        {"erdma/adapter/cmd.h": '#include "verbs/qp.h"\n'},
        r"adapter/cmd.h: includes \S+/verbs/qp.h, which is in a higher layer"),
    "a format that includes the device": (
        {"erdma/hw/regs.h": '#include "../erdma.h"\n'},
        r"hw/regs.h: includes \S+/erdma.h, which is in a higher layer"),
    "a circle": (
        {"libhca/a.c": calls("a", "b"), "libhca/b.c": calls("b", "c"),
         "libhca/c.c": calls("c", "a")},
        r"a.c: is in a circle.*\n.* uses b of .*\n.* uses c of .*\n.* uses a of "),
    "an unknown directory": (
        {"erdma/p4/gsi.h": ""}, r"p4/gsi.h: its directory is no layer"),
    "a call from the library to a driver": (
        {"libhca/hold.c": calls("hold", "cmd")},
        r"hold.c: uses cmd of \S+/erdma/adapter/cmd.c, but libhca knows no driver"),
    "a call to the other driver": (
        {"bnxt_re/main.c": calls("attach", "cmd")},
        r"main.c: uses cmd of \S+/erdma/adapter/cmd.c, which is part of another driver"),
}


def on_planted(name: str, tree: Path) -> str:
    """Plant a fault in an empty directory; say how the check missed it, if it did."""
    files, expected = PLANTED[name]
    objects: Objects = {}
    for path, text in (SOUND | files).items():
        (tree / HOME / path).parent.mkdir(parents=True, exist_ok=True)
        (tree / HOME / path).write_text(text)
    for source in (tree / HOME).rglob("*.c"):
        module = source.relative_to(tree / HOME).parts[0]
        objects[File(source.relative_to(tree), module)] = source.with_suffix(".o")
        run("cc", "-c", "-I", tree / HOME / module, source, cwd=source.parent)
    found = [*faults(tree, objects)]
    if len(found) == 1 and re.search(expected, found[0]):
        return ""
    return "\n".join([*found, f"expected only '{expected}'"])
