# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The differences that are intended."""

import csv
from dataclasses import dataclass
from fnmatch import fnmatchcase

from common import TESTING, LabError

TABLE = TESTING / "exceptions/parity.csv"


def any_matches(patterns: str, text: str) -> bool:
    return any(fnmatchcase(text, pattern.strip()) for pattern in patterns.split(";"))


@dataclass(frozen=True)
class Row:
    """The first three are shell patterns, with semicolons between several."""

    adapters: str
    records: str
    differences: str
    evidence: str

    def covers(self, kind: str, difference: str) -> bool:
        return any_matches(self.records, kind) and any_matches(self.differences, difference)


def rows_for(adapter: str) -> list[Row]:
    rows = []
    with TABLE.open(newline="") as file:
        reader = csv.reader(file)
        next(reader)
        for cells in reader:
            if len(cells) != 4 or not all(cells):
                raise LabError(f"{TABLE}:{reader.line_num}: a row needs adapters, records, "
                               "differences and evidence")
            rows.append(Row(*(cell.replace("``", "") for cell in cells)))
    return [row for row in rows if any_matches(row.adapters, adapter)]
