#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""KTAP: the case runner for tests in Python, and the parser for all tests.

As a program, this copies a test's output from its input and adds the totals.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum

VERSION = "KTAP version 1"
PLAN = re.compile(r"1\.\.(\d+)")
RESULT = re.compile(r"(?P<ok>ok|not ok)(?: (?P<number>\d+))?(?: (?P<name>.*?))??"
                    r"(?: # (?P<directive>SKIP|XFAIL)\b ?(?P<reason>.*))?")


class Verdict(Enum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "SKIP"
    EXPECTED = "XFAIL"


@dataclass
class Case:
    """A result, the reason for its directive, and the output that led to it."""

    name: str
    verdict: Verdict
    reason: str = ""
    output: list[str] = field(default_factory=list)


def totals(counts: Counter[Verdict]) -> str:
    """The two lines that end a run."""
    return (f"{counts[Verdict.SKIPPED]} skipped, {counts[Verdict.EXPECTED]} expected failures\n"
            f"{counts[Verdict.PASSED]} passed, {counts[Verdict.FAILED]} failed")


class Suite:
    """Prints the cases of one test as they come."""

    def __init__(self) -> None:
        self.cases = 0
        self.failures = 0
        print(VERSION, flush=True)

    def add(self, case: Case) -> None:
        self.cases += 1
        self.failures += case.verdict is Verdict.FAILED
        line = f"{'not ok' if case.verdict is Verdict.FAILED else 'ok'} {self.cases} {case.name}"
        if case.verdict in (Verdict.SKIPPED, Verdict.EXPECTED):
            line += f" # {case.verdict.value} {case.reason}"
        print(*(f"# {text}" for text in case.output), line, sep="\n", flush=True)

    def check(self, name: str, passed: bool, evidence: str = "") -> None:
        """The evidence is shown if the case has failed."""
        self.add(Case(name, Verdict.PASSED) if passed else
                 Case(name, Verdict.FAILED, output=evidence.splitlines()))

    def skip(self, name: str, reason: str) -> None:
        self.add(Case(name, Verdict.SKIPPED, reason))

    def end(self) -> int:
        """Print the plan, and return the exit status."""
        print(f"1..{self.cases}", flush=True)
        return int(self.failures > 0)


@dataclass
class Level:
    """A test or subtest that is being read."""

    indent: int
    # Where its cases start, among all that have been read.
    first: int
    results: int = 0
    plans: list[int] = field(default_factory=list)


class Parser:
    """Reads the output of one test.

    "cases" gets the results, "faults" the ways in which the output breaks the
    format, and "rest" the lines after the last result.  The result that closes
    a subtest is no case, unless it fails where none of the subtest's did.
    """

    def __init__(self, lines: Iterable[str]) -> None:
        self.cases: list[Case] = []
        self.faults: list[str] = []
        self.rest: list[str] = []
        self.levels: list[Level] = []
        for line in lines:
            text = line.lstrip(" ")
            indent = len(line) - len(text)
            if text == VERSION:
                self.read_version(indent)
            elif plan := PLAN.fullmatch(text):
                self.read_plan(indent, int(plan[1]))
            elif result := RESULT.fullmatch(text):
                self.read_result(indent, result)
            else:
                self.rest.append(line)
        if not self.levels:
            self.faults.append("there is no version line")
        self.expect_no_subtest(0)
        self.close(-1)

    def close(self, indent: int) -> list[Case]:
        """End the levels that lie deeper, and return their cases."""
        first = len(self.cases)
        while self.levels and self.levels[-1].indent > indent:
            level = self.levels.pop()
            first = level.first
            if len(level.plans) != 1:
                self.faults.append(f"there are {len(level.plans)} plan lines, not 1")
            elif level.plans[0] != level.results:
                self.faults.append(f"the plan has {level.plans[0]} results, "
                                   f"and {level.results} came")
        return self.cases[first:]

    def expect_no_subtest(self, indent: int) -> None:
        if self.levels and self.levels[-1].indent > indent:
            self.faults.append("no result closes a subtest")
            self.close(indent)

    def level_at(self, indent: int) -> Level:
        if not self.levels or self.levels[-1].indent != indent:
            self.faults.append("there is no version line")
            self.levels.append(Level(indent, len(self.cases)))
        return self.levels[-1]

    def read_version(self, indent: int) -> None:
        self.expect_no_subtest(indent - 1)
        if indent and not self.levels:
            self.faults.append("there is no version line")
        self.levels.append(Level(indent, len(self.cases)))

    def read_plan(self, indent: int, count: int) -> None:
        self.expect_no_subtest(indent)
        self.level_at(indent).plans.append(count)

    def read_result(self, indent: int, result: re.Match[str]) -> None:
        inner = self.close(indent)
        level = self.level_at(indent)
        level.results += 1
        if result["number"] != str(level.results):
            self.faults.append(f"'{result[0]}' should have the number {level.results}")
        verdict = Verdict(result["directive"] or "passed")
        if result["ok"] != "ok":
            verdict = Verdict.FAILED
        news = verdict is Verdict.FAILED and all(case.verdict is not verdict for case in inner)
        if news or not inner:
            self.cases.append(Case(result["name"] or "", verdict, result["reason"] or "",
                                   self.rest))
            self.rest = []


def main() -> int:
    lines = []
    for data in sys.stdin.buffer:
        lines.append(data.decode(errors="replace").rstrip("\n"))
        print(lines[-1], flush=True)
    parser = Parser(lines)
    counts = Counter(case.verdict for case in parser.cases)
    if parser.faults:
        print(f"failed: the output is not KTAP: {parser.faults[0]}")
        counts[Verdict.FAILED] += 1
    print(totals(counts))
    return int(counts[Verdict.FAILED] > 0 or not counts[Verdict.PASSED])


if __name__ == "__main__":
    sys.exit(main())
