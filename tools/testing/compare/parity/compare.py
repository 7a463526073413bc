# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Pair the records of two traces, and say how they differ."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from records import ASYNC, SETUP, Record, Trace


@dataclass(frozen=True)
class Pair:
    """The same request under both drivers, or one that only one sent."""

    section: str
    linux: Record | None
    ours: Record | None
    # Linux sends the bytes of our record somewhere in the trace.
    precedent: bool

    @property
    def kind(self) -> str:
        record = self.linux or self.ours
        assert record
        return record.kind

    @property
    def comparable(self) -> bool:
        """Rings differ in depth, so what is stale in a reused slot differs too."""
        return bool(self.linux and self.ours
                    and not self.linux.reused and not self.ours.reused)

    def differences(self) -> list[str]:
        if not self.ours:
            return ["only linux"]
        if not self.linux:
            fields = " ".join(map("=".join, self.ours.fields))
            return [f"{'only ours' if self.precedent else 'never linux'}: {fields}"]
        return list(changes(self.linux, self.ours)) if self.comparable else []


def changes(linux: Record, ours: Record) -> Iterator[str]:
    if len(linux.data) != len(ours.data):
        yield f"size: {len(linux.data)} -> {len(ours.data)}"
    for offset, (old, new) in enumerate(zip_longest(linux.data, ours.data, fillvalue=0)):
        if old != new:
            yield f"byte {offset}: {old:02x} -> {new:02x}"
    for name in dict(linux.fields + ours.fields):
        before, after = (
            ",".join(value for key, value in record.fields if key == name) or "none"
            for record in (linux, ours))
        if before != after:
            yield f"{name}: {before} -> {after}"


Match = tuple[Record | None, Record | None]
Key = Callable[[Record], Hashable]


def align(linux: list[Record], ours: list[Record], keys: list[Key]) -> Iterator[Match]:
    """Match by the first key, then what is left between by the next."""
    if [r.name for r in linux] == [r.name for r in ours]:
        yield from zip(linux, ours)
    elif not keys:
        yield from zip_longest(linux, [])
        yield from zip_longest([], ours)
    else:
        matcher = SequenceMatcher(None, [*map(keys[0], linux)],
                                  [*map(keys[0], ours)], autojunk=False)
        for _, start, end, our_start, our_end in matcher.get_opcodes():
            yield from align(linux[start:end], ours[our_start:our_end], keys[1:])


def nearest(linux: list[Record], ours: list[Record]) -> Iterator[Match]:
    """Each form that we send, with the most similar one that Linux sends."""
    forms = sorted(set(linux))
    for record in sorted(set(ours)):
        ranked = sorted((len([*changes(form, record)]), form)
                        for form in forms if form.name == record.name)
        yield ranked[0][1] if ranked else None, record


def pairs(linux: Trace, ours: Trace) -> Iterator[Pair]:
    known = {(record.name, record.data)
             for stream in linux.streams.values() for record in stream}
    for section, stream in {**linux.streams, **ours.streams}:
        old, new = linux.streams[section, stream], ours.streams[section, stream]
        if stream == SETUP:
            old, new = sorted(old), sorted(new)
        matches = (nearest(old, new) if stream == ASYNC else
                   align(old, new, [lambda r: r, lambda r: r.name]))
        for theirs, mine in matches:
            yield Pair(section, theirs, mine, mine is not None and (mine.name, mine.data) in known)
