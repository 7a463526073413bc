# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""One adapter's workload under another driver and under ours, and the verdict on it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import boot
import records
import runner
from common import BUILD, is_given
from compare import Pair, pairs
from exceptions import Row, Table, row_for
from ktap import Suite
from profiles import Profile
from results import Report
from vendor import Vendor

HERE = Path(__file__).resolve().parent
TRACES = BUILD / "parity"
# For each module, the tables of its differences from Linux's driver and from the vendor's.
LINUX_TABLES = {"erdma": "parity-erdma", "bnxt_re": "parity-bnxt"}
VENDOR_TABLES = {"erdma": "parity-alibaba", "bnxt_re": "parity-broadcom"}
BUILD_PROGRAMS = ("--prepare", f'make -s -C "{HERE}" O="$OUT"')


class Coverage(NamedTuple):
    """The opcodes that a model declares, those compared, and the rows used."""

    declared: set[str]
    reached: set[str]
    rows: set[Row]


def unlisted_in(matched: list[Pair], rows: list[Row]) -> list[tuple[str, Pair]]:
    return [(difference, pair) for pair in matched for difference in pair.differences()
            if not row_for(rows, pair.kind, difference)]


def show_unlisted(matched: list[Pair], rows: list[Row]) -> int:
    """Print each kind of unlisted difference once, with its first case."""
    found = defaultdict(list)
    for difference, pair in unlisted_in(matched, rows):
        found[pair.kind, difference.partition(":")[0]].append((difference, pair))
    for pair, group in groupby(found.values(), lambda cases: cases[0][1]):
        for cases in group:
            print(f"{pair.kind}: {cases[0][0]}  ({len(cases)} like it, first in {pair.section})")
        print(f"    theirs: {pair.theirs or ''}\n    ours:   {pair.ours or ''}")
    return sum(map(len, found.values()))


def unnoticed_flips(pair: Pair, rows: list[Row]) -> list[int]:
    """The bits of our record that could be wrong without failing the comparison."""
    assert pair.ours
    size, value = len(pair.ours.data), int.from_bytes(pair.ours.data, "little")
    known = set(pair.differences())
    unnoticed = []
    for bit in range(8 * size):
        wrong = replace(pair.ours, data=(value ^ 1 << bit).to_bytes(size, "little"))
        new = set(replace(pair, ours=wrong).differences()) - known
        if all(row_for(rows, pair.kind, difference) for difference in new):
            unnoticed.append(bit)
    return unnoticed


def self_test(samples: dict[str, Pair], rows: list[Row]) -> bool:
    """A bit may escape only where a row of the table names its byte."""
    tried = escaped = 0
    sound = True
    for kind, pair in samples.items():
        assert pair.ours
        bits = unnoticed_flips(pair, rows)
        tried += 8 * len(pair.ours.data)
        escaped += len(bits)
        named = "".join(symptom for row in rows for symptom in row.symptoms)
        if blind := [bit for bit in bits if f"byte {bit // 8}:" not in named]:
            print(f"{kind}: flipping bit {blind[0]} goes unnoticed")
            sound = False
    print(f"  flipped in the trace: {tried - escaped} of {tried} bits fail the comparison")
    return sound and tried > escaped


@dataclass(frozen=True)
class Comparison:
    adapter: str
    # This is "linux", or a directory of built modules.
    other: str = "linux"
    # These options of the model hold for both drivers.
    settings: tuple[str, ...] = ()
    profile: Profile | None = None

    def __str__(self) -> str:
        return self.profile.name if self.profile else self.adapter

    @property
    def is_default(self) -> bool:
        return not self.settings and not self.profile

    @property
    def module(self) -> str:
        return boot.MODELLED[self.adapter]

    @property
    def kernel(self) -> str:
        if is_given(self.other):
            return Vendor(Path(self.other)).kernel
        # Linux 7.3 sizes the QP 1 of P4 in slots, not entries.
        return "6.12" if self.adapter == "bnxt-p4" else "7.3"

    @property
    def other_kind(self) -> str:
        return "vendor" if is_given(self.other) else "linux"

    @property
    def table(self) -> Table:
        return Table((VENDOR_TABLES if is_given(self.other) else LINUX_TABLES)[self.module])

    @property
    def workload(self) -> Path:
        return HERE / f"{self.module}.sh"

    def guest(self, driver: str, *arguments: str) -> boot.Boot:
        guest = boot.described(self.kernel, self.adapter, "--driver", driver, "--trace",
                               "--no-load", "--timeout", "900", f"--env=OTHER={self.other_kind}",
                               *arguments)
        return replace(guest, profile=self.profile, settings=self.settings)

    def trace(self, side: str) -> Path:
        return TRACES / self.other_kind / f"{self}.{side}"

    def run(self, side: str, guest: boot.Boot, report: Report,
            afterwards: Sequence[Path] = ()) -> None:
        logs = runner.run_tests(guest, [self.workload, *afterwards], report)
        self.trace(side).parent.mkdir(parents=True, exist_ok=True)
        self.trace(side).write_text("mark start\n".join(
            (logs / f"{stem}.trace").read_text() for stem in guest.functions(self.adapter)))

    def read(self, side: str) -> records.Trace:
        return records.read(self.trace(side))

    def record(self, side: str, report: Report) -> None:
        """Run the workload for "theirs" or "ours".  Under a profile, ours then carries traffic."""
        if side == "theirs":
            self.run(side, self.guest(self.other, *BUILD_PROGRAMS), report)
        else:
            self.run(side, self.guest("ours", *BUILD_PROGRAMS), report,
                     [*map(boot.find_test, ("profile", "unload"))] if self.profile else [])

    def judge(self, suite: Suite) -> Coverage:
        theirs, ours = map(self.read, ("theirs", "ours"))
        matched, rows = list(pairs(theirs, ours)), self.table.rows_for(self.adapter)
        compared = [pair for pair in matched if pair.comparable]
        listed = Counter(row_for(rows, pair.kind, difference)
                         for pair in matched for difference in pair.differences())
        unlisted = show_unlisted(matched, rows)
        print(f"{self}: {len(compared)} records compared, "
              f"{listed.total() - unlisted} listed differences, {unlisted} unlisted")
        samples = {pair.kind: pair for pair in compared}
        suite.check(f"{self} sends nothing unlisted", not unlisted)
        suite.check(f"{self} has no bit that the comparison overlooks", self_test(samples, rows))
        return Coverage(ours.opcodes, ours.opcodes & set(samples),
                        {row for row in rows if listed[row]})


class Aggregation(Comparison):
    """What a vendor's driver and ours tell an adapter with two ports about a bond of them."""

    def __str__(self) -> str:
        return f"{self.adapter}-bond"

    @property
    def table(self) -> Table:
        return Table("parity-aggregation")

    @property
    def workload(self) -> Path:
        return HERE / "aggregation.sh"

    def guest(self, driver: str, *arguments: str) -> boot.Boot:
        return super().guest(driver, "--ports", "2", *arguments)

    def record(self, side: str, report: Report) -> None:
        self.run(side, self.guest(self.other if side == "theirs" else "ours"), report)

    def read(self, side: str) -> records.Trace:
        """The other workload compares all the rest."""
        return super().read(side).only("lag_")
