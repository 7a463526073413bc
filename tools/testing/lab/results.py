# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The verdict on each test, and the report that adds them up."""

import re
import threading
import time
from collections import Counter
from dataclasses import dataclass, field, replace

from ktap import Case, Parser, Suite, Verdict, totals

DETAIL_LINES = 80
KERNEL_TROUBLE = re.compile(
    r"WARNING: |BUG[: ]|Oops|Call Trace:|Kernel panic|blocked for more than"
    r"|detected stall|DMAR: .*fault|cut here|UBSAN: |DMA-API: .*driver")
MODEL_TROUBLE = re.compile(r"VIOLATION: ")


@dataclass
class Result:
    """One test script or program: its output, and the cases that the lab adds."""

    name: str
    lines: list[str] = field(default_factory=list)
    added: list[Case] = field(default_factory=list)
    start: float = field(default_factory=time.monotonic)
    shown: int = 0

    def cases(self, *verdicts: Verdict) -> list[Case]:
        """Those with one of the verdicts, or all."""
        return [case for case in Parser(self.lines).cases + self.added
                if not verdicts or case.verdict in verdicts]

    @property
    def failed(self) -> bool:
        return bool(self.cases(Verdict.FAILED))

    def fail(self, why: str, evidence: str = "") -> None:
        self.added.append(Case(why, Verdict.FAILED, output=evidence.splitlines()))

    def finish(self, status: int, needs_cases: bool = True) -> None:
        """Judge a test that has ended, by its exit status and its format."""
        if self.failed:
            return
        faults = Parser(self.lines).faults
        if status:
            self.fail(f"exit status {status}")
        elif needs_cases and faults:
            self.fail(f"the output is not KTAP: {faults[0]}", "\n".join(self.lines))
        elif needs_cases and not self.cases(Verdict.PASSED, Verdict.EXPECTED):
            self.fail("no case was run")

    def detail(self) -> list[str]:
        """Each failed case after the output that led to it, and the last output."""
        def explained(cases: list[Case]) -> list[str]:
            return [line for case in cases if case.verdict is Verdict.FAILED
                    for line in (*case.output[-DETAIL_LINES:], f"not ok {case.name}")]

        if not self.failed:
            return []
        parser = Parser(self.lines)
        return explained(parser.cases) + parser.rest[-DETAIL_LINES:] + explained(self.added)


def cause(case: Case) -> str:
    """The log line that failed a case, for those who see only the end of a long report."""
    lines = [line for line in case.output
             if MODEL_TROUBLE.search(line) or KERNEL_TROUBLE.search(line)]
    return f" ({lines[0]})" if lines else ""


class Report:
    """Prints results as they come, from any thread.

    A verbose report has all output, not only that of failures; a live one has
    it line by line, which suits a single guest.  A program that boots guests
    and is itself a test gives its suite, which then gets every case.
    """

    def __init__(self, verbose: bool = False, live: bool = False,
                 suite: Suite | None = None) -> None:
        self.verbose = verbose or live
        self.live = live
        self.suite = suite
        self.passed = 0
        self.skipped = 0
        self.expected = 0
        self.failures: list[str] = []
        self.summaries: list[str] = []
        self.lock = threading.Lock()

    def echo(self, result: Result) -> None:
        if self.verbose and result.lines[result.shown:]:
            print(*result.lines[result.shown:], sep="\n", flush=True)
            result.shown = len(result.lines)

    def add(self, where: str, result: Result) -> None:
        cases = result.cases()
        counts = Counter(case.verdict for case in cases)
        good, bad = counts[Verdict.PASSED], counts[Verdict.FAILED]
        title = f"{where}: {result.name}"
        summary = (f"{'FAIL' if bad else 'pass'}  {title:<44} {good:3} of {good + bad:<3} "
                   f"{time.monotonic() - result.start:4.0f} s")
        for verdict in (Verdict.SKIPPED, Verdict.EXPECTED):
            if counts[verdict]:
                summary += f", {counts[verdict]} {verdict.value}"
        # A verbose report has shown what the test printed.
        detail = (replace(result, lines=[]) if self.verbose else result).detail()
        with self.lock:
            self.echo(result)
            if not cases:
                return
            self.passed += good
            self.skipped += counts[Verdict.SKIPPED]
            self.expected += counts[Verdict.EXPECTED]
            self.failures += [f"{title}: {case.name}{cause(case)}" for case in cases
                              if case.verdict is Verdict.FAILED]
            self.summaries.append(summary)
            # The bar keeps a parser from taking the detail for results.
            print("\n    | ".join([summary, *detail]) + "\n", end="", flush=True)
            if self.suite:
                for case in cases:
                    self.suite.add(Case(f"{title}: {case.name}", case.verdict, case.reason))

    def close(self, recap: bool = False) -> int:
        """Print the totals, and return the exit status."""
        if self.suite:
            self.suite.end()
        if recap:
            print("\nSummary", *sorted(self.summaries), sep="\n")
        for failure in self.failures:
            print(f"failed: {failure}")
        print(totals(Counter({Verdict.PASSED: self.passed, Verdict.FAILED: len(self.failures),
                              Verdict.SKIPPED: self.skipped, Verdict.EXPECTED: self.expected})))
        return 1 if self.failures or not self.passed else 0
