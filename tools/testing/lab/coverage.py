# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Which lines of the drivers the guests of the debug kernel have run."""

import json
import os
import tempfile
from collections import defaultdict
from pathlib import Path

import build
from common import BUILD, DEBUG, TREE, run
from kernels import kernel_named
from ktap import Case, Verdict
from results import Report, Result

DRIVERS = "drivers/infiniband/hw/"
LEAST_PERCENT = 90
MISSED = BUILD / "uncovered-lines"

# Whether each line of each file has run.
Lines = dict[str, dict[int, bool]]


def of_boot(directory: Path, drivers: list[str]) -> Lines:
    """The lines of the guest's drivers and the library, while their build is at hand."""
    lines: Lines = defaultdict(dict)
    objects = BUILD / DEBUG / DRIVERS
    with build.exclusive(kernel_named(DEBUG)), tempfile.TemporaryDirectory() as scratch:
        notes = []
        for source in (path for module in ("libhca", *drivers)
                       for path in (objects / module).rglob("*.gcno")):
            name = source.relative_to(objects)
            if not (TREE / DRIVERS / name).with_suffix(".c").exists():
                continue
            link = Path(scratch, name)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(source)
            link.with_suffix(".gcda").symlink_to(
                (directory / "gcov" / name).with_suffix(".gcda"))
            notes.append(link)
        output = run("gcov", "--json-format", "--stdout", *notes)
    for text in output.splitlines():
        for file in json.loads(text)["files"]:
            _, ours, path = os.path.normpath(file["file"]).partition(DRIVERS)
            for line in file["lines"] if ours else ():
                seen = lines[path]
                number = line["line_number"]
                seen[number] = seen.get(number, False) or line["count"] > 0
    return dict(lines)


def judge(boots: list[Lines], report: Report) -> None:
    """One case for each module."""
    result = Result("coverage")
    lines: Lines = defaultdict(dict)
    for path, seen in (item for boot in boots for item in boot.items()):
        for number, has_run in seen.items():
            lines[path][number] = lines[path].get(number, False) or has_run
    MISSED.write_text("".join(
        f"{DRIVERS}{path}:{number}\n" for path, seen in sorted(lines.items())
        for number, ran in sorted(seen.items()) if not ran))
    for module in sorted({Path(path).parts[0] for path in lines}):
        ran = [ran for path, seen in lines.items()
               if Path(path).parts[0] == module for ran in seen.values()]
        percent = 100 * sum(ran) / len(ran)
        text = f"{module}: {sum(ran)} of {len(ran)} lines, {percent:.1f}%"
        print(f"coverage of {text}")
        result.added.append(
            Case(text, Verdict.PASSED if percent >= LEAST_PERCENT else Verdict.FAILED))
    print(f"the lines that never ran are in {MISSED.relative_to(TREE)}")
    if not result.added:
        result.fail("no guest left its counts")
    report.add(DEBUG, result)
