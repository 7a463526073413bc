# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Run rdma-core's own tests on Linux's driver and on ours, and compare."""

import hashlib
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import boot
import plan
import runner
from boot import Boot
from common import CACHE, CPUS, TESTING, LabError, locked, run
from kernel import Kernel
from results import Report, Result

OUTCOMES = ("pass", "fail", "skip")
Outcomes = dict[str, str]


def run_suite(guest: Boot, report: Report) -> Path:
    directory = runner.run_tests(guest, [boot.find_test("pyverbs")], report)
    if not (directory / "pyverbs").exists():
        raise LabError(f"the suite did not finish on {guest}; see {directory}")
    return directory / "pyverbs"


def read(path: Path) -> Outcomes:
    return dict(line.split()[:2] for line in path.read_text().splitlines())


def reference(guest: Boot) -> Outcomes:
    """Linux's results, kept until the kernel, the suite or the model changes."""
    sources = sorted([*TESTING.glob("model/**/*.[ch]"), *TESTING.glob("guest/**/pyverbs*")])
    key = hashlib.sha256(b"".join(map(Path.read_bytes, sources)))
    key.update(run("dpkg-query", "-W", "python3-pyverbs").encode())
    path = (CACHE / "kernels" / Kernel(guest.kernel).release / "conformance"
            / f"{guest.adapters[0]}-{key.hexdigest()[:8]}")
    with locked(path):
        if not path.exists():
            # What Linux's driver does wrong is shown, but fails nothing.
            shutil.copy(run_suite(replace(guest, driver="linux"), Report()), path)
    return read(path)


def counts(outcomes: Outcomes) -> str:
    tally = Counter(outcomes.values())
    return "".join(f"{tally[outcome]:6}" for outcome in OUTCOMES)


def compare(adapter: str, report: Report) -> str:
    """Judge one adapter, and return its rows of the table."""
    kernel = plan.REFERENCE_KERNEL[boot.MODELLED[adapter]]
    [(guest, _)] = plan.guest_line([kernel, adapter, "pyverbs", "--cpus=1",
                                    "--timeout=3600"])
    theirs = reference(guest)
    result = Result("passes where Linux's driver does")
    ours = read(run_suite(guest, report))
    result.lines = [f"{'ok' if ours.get(name) == 'pass' else 'not ok'} {name}"
                    for name, outcome in theirs.items() if outcome == "pass"]
    result.finish(0)
    report.add(str(guest), result)
    return (f"{adapter:12} {kernel:7} linux  {counts(theirs)}\n"
            f"{adapter:12} {kernel:7} ours   {counts(ours)}")


def conformance(adapter: str) -> int:
    report = Report()
    with ThreadPoolExecutor(CPUS) as pool:
        rows = [*pool.map(lambda name: compare(name, report),
                          [adapter] if adapter else boot.PRINCIPAL)]
    print("\nadapter      kernel  driver " + "".join(f"{o:>6}" for o in OUTCOMES),
          *rows, sep="\n")
    return report.close()
