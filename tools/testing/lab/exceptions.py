# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The reader of the lists in tools/testing/exceptions."""

import csv
import re
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from boot import ADAPTERS, REFERENCE_KERNEL, SOFT, Boot
from common import KERNELS, TESTING, LabError

COLUMNS = ["Adapters", "Subjects", "Symptoms", "Reason"]
PATTERNS = re.compile(r"``[^`]+``(; ``[^`]+``)*")
CASE_SYMPTOMS = ("fails", "harms", "races")
# Among a row's adapters, this says that it holds only with other firmware than the default.
ONLY_IN_PROFILES = "profiles"
# The reason for which a guest skips a case that the lab then boots again for.
OWN_BOOT = "it harms this driver, and gets a boot of its own"


def matches(patterns: tuple[str, ...], text: str) -> bool:
    return any(fnmatchcase(text, pattern) for pattern in patterns)


@dataclass(frozen=True)
class Row:
    """Where an exception holds, for what, and how it shows, as shell patterns."""

    adapters: tuple[str, ...]
    subjects: tuple[str, ...]
    symptoms: tuple[str, ...]
    reason: str

    def __str__(self) -> str:
        return f"{'; '.join(self.subjects)}: {'; '.join(self.symptoms)}"

    def covers(self, subject: str, symptom: str) -> bool:
        return matches(self.subjects, subject) and matches(self.symptoms, symptom)


class Table:
    """One list, named after the test that it serves."""

    def __init__(self, name: str, directory: Path = TESTING / "exceptions") -> None:
        self.path = directory / f"{name}.csv"
        with self.path.open(newline="") as file:
            header, *lines = csv.reader(file)
        if header != COLUMNS:
            raise LabError(f"{self.path}: the columns must be {', '.join(COLUMNS)}")
        self.rows = [self.read_row(number, cells) for number, cells in enumerate(lines, 2)]

    def read_row(self, number: int, cells: list[str]) -> Row:
        if len(cells) != 4 or not cells[3] or not all(map(PATTERNS.fullmatch, cells[:3])):
            raise LabError(f"{self.path}:{number}: a row needs three cells like "
                           "``pattern``; ``pattern``, and a reason")
        adapters, subjects, symptoms = (tuple(cell[2:-2].split("``; ``")) for cell in cells[:3])
        for pattern in set(adapters) - {ONLY_IN_PROFILES}:
            if not any(fnmatchcase(name, pattern) for name in ADAPTERS):
                raise LabError(f"{self.path}:{number}: '{pattern}' matches no adapter")
        return Row(adapters, subjects, symptoms, cells[3])

    def rows_for(self, adapter: str) -> list[Row]:
        return [row for row in self.rows if matches(row.adapters, adapter)]

    def unneeded(self, needed: Collection[Row], run: Collection[str],
                 possible: Collection[str]) -> list[Row]:
        """The rows that are not needed, although all of their possible adapters were run."""
        return [row for row in self.rows if row not in needed
                and ONLY_IN_PROFILES not in row.adapters
                and all(name in run for name in possible if matches(row.adapters, name))
                and any(matches(row.adapters, name) for name in run)]


def row_for(rows: list[Row], subject: str, symptom: str) -> Row | None:
    return next((row for row in rows if row.covers(subject, symptom)), None)


def may_apply(guest: Boot) -> bool:
    """Whether the guest has a driver or a provider whose failures can be listed."""
    return (guest.driver != "ours" or bool(guest.rdma_core)
            or any(adapter in SOFT for adapter in guest.adapters))


def listed_cases(guest: Boot, adapter: str) -> dict[str, Row]:
    """The cases that the guest's driver is known to fail.  Ours have none."""
    if guest.driver == "ours" and adapter not in SOFT:
        return {}
    table = Table("cases")
    for row in table.rows:
        if (len(row.symptoms) != 1 or row.symptoms[0] not in CASE_SYMPTOMS
                or re.search(r"[*?[ ]", "".join(row.subjects))):
            raise LabError(f"{table.path}: '{row}' must name cases in full, "
                           f"and one of the symptoms {', '.join(CASE_SYMPTOMS)}")
    return {case: row for row in table.rows_for(adapter) for case in row.subjects}


def provider_failures(guest: Boot, adapter: str) -> list[str]:
    """The cases that the provider of another suite fails, whichever driver is under it."""
    return [f"{case} fails The provider: {row.reason}"
            for row in Table("providers").rows_for(adapter) if guest.rdma_core in row.symptoms
            for case in row.subjects]


def expected_failures(guest: Boot, adapter: str) -> str:
    """The value of EXPECTED_FAILURES, which harness/ktap.sh describes."""
    reference = REFERENCE_KERNEL.get(ADAPTERS[adapter], KERNELS[-1])
    lines = provider_failures(guest, adapter)
    for case, row in listed_cases(guest, adapter).items():
        if f"ONLY_CASE={case}" in guest.env:
            # The lab judges this one by the logs as well.
            continue
        if guest.kernel != reference or guest.vendor:
            lines.append(f"{case} unknown the driver of Linux {reference} fails it")
        elif row.symptoms == ("races",):
            lines.append(f"{case} unknown its outcome depends on timing. {row.reason}")
        elif row.symptoms == ("harms",):
            lines.append(f"{case} harms {OWN_BOOT}")
        else:
            lines.append(f"{case} fails {row.reason}")
    return "\n".join(lines)
