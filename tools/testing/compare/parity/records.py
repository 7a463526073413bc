# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A model's trace, read into memory.  tools/testing/model/trace.h has the form."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from common import LabError

# Order does not count in the first; nor do number and section in the second.
SETUP = "setup"
ASYNC = "async"
# Each of these records replaces the one before it that has its name.
STATE = "state"


@dataclass(frozen=True, order=True)
class Record:
    stream: str
    name: str
    data: bytes
    fields: tuple[tuple[str, str], ...]

    @property
    def kind(self) -> str:
        return f"{self.stream} {self.name}"

    @property
    def reused(self) -> bool:
        return ("reused", "1") in self.fields

    def __str__(self) -> str:
        return " ".join([self.kind, self.data.hex(" ", -4),
                         *map("=".join, self.fields)])


@dataclass
class Trace:
    """The kinds of record that the model declares, and what it was sent."""

    opcodes: set[str] = field(default_factory=set)
    # By section and stream.
    streams: defaultdict[tuple[str, str], list[Record]] = field(
        default_factory=lambda: defaultdict(list))

    def only(self, prefix: str) -> "Trace":
        """The records whose names start so."""
        part = Trace()
        for key, stream in self.streams.items():
            part.streams[key] = [record for record in stream if record.name.startswith(prefix)]
        return part


def parse(words: list[str]) -> Record:
    stream, name, data, *fields = words
    if stream == ASYNC:
        # Such a record may come in any section, so the number of its id means nothing.
        fields = [text.partition("#")[0] for text in fields]
    return Record(stream, name, bytes.fromhex(data.strip("-")), tuple(
        (key, value) for key, value in (text.split("=") for text in fields)))


def read(path: Path) -> Trace:
    """Whatever follows a section named "end" is left out."""
    trace, section = Trace(), "start"
    for number, line in enumerate(path.read_text().splitlines(), 1):
        match line.split():
            case ["mark", "end"]:
                break
            case ["mark", name]:
                section = name
            case ["opcode", stream, name]:
                trace.opcodes.add(f"{stream} {name}")
            case words:
                try:
                    record = parse(words)
                except ValueError:
                    raise LabError(f"{path}:{number}: not a trace record") from None
                where = "anywhere" if record.stream == ASYNC else section
                trace.streams[where, record.stream].append(record)
    return trace
