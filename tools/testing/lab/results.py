# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The cases that tests print, and the report that adds them up."""

import threading
import time
from dataclasses import dataclass, field

DETAIL_LINES = 80


@dataclass
class Result:
    """One test script or program: its output, and so its cases."""

    name: str
    lines: list[str] = field(default_factory=list)
    start: float = field(default_factory=time.monotonic)
    shown: int = 0

    def cases(self, verdict: str) -> list[str]:
        return [line for line in self.lines if line.startswith(f"{verdict} ")]

    def fail(self, why: str, evidence: str = "") -> None:
        self.lines += [*evidence.splitlines(), f"not ok {why}"]

    def finish(self, status: int, needs_cases: bool = True) -> None:
        if self.cases("not ok"):
            return
        if status:
            self.fail(f"exit status {status}")
        elif needs_cases and not self.cases("ok"):
            self.fail("no case was run")

    def detail(self) -> list[str]:
        """Each failed case, after the output that led to it, and the rest."""
        detail: list[str] = []
        pending: list[str] = []
        for line in self.lines:
            pending.append(line)
            if line.startswith("not ok "):
                detail += pending[-DETAIL_LINES:]
            if line.startswith(("ok ", "not ok ")):
                pending = []
        return detail and detail + pending[-DETAIL_LINES:]


class Report:
    """Prints results as they come, from any thread.

    A verbose report has all output, not only that of failures; a live one has
    it line by line, which suits a single guest.
    """

    def __init__(self, verbose: bool = False, live: bool = False) -> None:
        self.verbose = verbose or live
        self.live = live
        self.passed = 0
        self.failures: list[str] = []
        self.summaries: list[str] = []
        self.lock = threading.Lock()

    def echo(self, result: Result) -> None:
        if self.verbose and result.lines[result.shown:]:
            print(*result.lines[result.shown:], sep="\n", flush=True)
            result.shown = len(result.lines)

    def add(self, where: str, result: Result) -> None:
        good, bad = result.cases("ok"), result.cases("not ok")
        title = f"{where}: {result.name}"
        summary = (f"{'FAIL' if bad else 'pass'}  {title:<44} "
                   f"{len(good):3} of {len(good) + len(bad):<3} "
                   f"{time.monotonic() - result.start:4.0f} s")
        with self.lock:
            self.echo(result)
            if not good and not bad:
                return
            self.passed += len(good)
            self.failures += [f"{title}: {line.removeprefix('not ok ')}"
                              for line in bad]
            self.summaries.append(summary)
            detail = [] if self.verbose else result.detail()
            print(summary, *detail, sep="\n      ", flush=True)

    def close(self, recap: bool = False) -> int:
        """Print the totals, and return the exit status."""
        if recap:
            print("\nSummary", *sorted(self.summaries), sep="\n")
        for failure in self.failures:
            print(f"failed: {failure}")
        print(f"{self.passed} passed, {len(self.failures)} failed")
        return 1 if self.failures or not self.passed else 0
