# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Pair the records of two traces, and say how they differ."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from records import ASYNC, SETUP, STATE, Record, Trace


@dataclass(frozen=True)
class Pair:
    """The same request under both drivers, or one that only one sent."""

    section: str
    theirs: Record | None
    ours: Record | None
    # The other driver sends the bytes of our record somewhere in the trace.
    precedent: bool

    @property
    def kind(self) -> str:
        record = self.theirs or self.ours
        assert record
        return record.kind

    @property
    def comparable(self) -> bool:
        """Rings differ in depth, so what is stale in a reused slot differs too."""
        return bool(self.theirs and self.ours
                    and not self.theirs.reused and not self.ours.reused)

    def differences(self) -> list[str]:
        if not self.ours:
            return ["only theirs"]
        if not self.theirs:
            fields = " ".join(map("=".join, self.ours.fields))
            return [f"{'only ours' if self.precedent else 'never theirs'}: {fields}"]
        return list(changes(self.theirs, self.ours)) if self.comparable else []


def changes(theirs: Record, ours: Record) -> Iterator[str]:
    if len(theirs.data) != len(ours.data):
        yield f"size: {len(theirs.data)} -> {len(ours.data)}"
    for offset, (old, new) in enumerate(zip_longest(theirs.data, ours.data, fillvalue=0)):
        if old != new:
            yield f"byte {offset}: {old:02x} -> {new:02x}"
    for name in dict(theirs.fields + ours.fields):
        before, after = (
            ",".join(value for key, value in record.fields if key == name) or "none"
            for record in (theirs, ours))
        if before != after:
            yield f"{name}: {before} -> {after}"


Match = tuple[Record | None, Record | None]
Key = Callable[[Record], Hashable]


def align(theirs: list[Record], ours: list[Record], keys: list[Key]) -> Iterator[Match]:
    """Match by the first key, then what is left between by the next."""
    if [r.name for r in theirs] == [r.name for r in ours]:
        yield from zip(theirs, ours)
    elif not keys:
        yield from zip_longest(theirs, [])
        yield from zip_longest([], ours)
    else:
        matcher = SequenceMatcher(None, [*map(keys[0], theirs)],
                                  [*map(keys[0], ours)], autojunk=False)
        for _, start, end, our_start, our_end in matcher.get_opcodes():
            yield from align(theirs[start:end], ours[our_start:our_end], keys[1:])


def nearest(theirs: list[Record], ours: list[Record]) -> Iterator[Match]:
    """Each form that we send, with the most similar one that the other driver sends."""
    forms = sorted(set(theirs))
    for record in sorted(set(ours)):
        ranked = sorted((len([*changes(form, record)]), form)
                        for form in forms if form.name == record.name)
        yield ranked[0][1] if ranked else None, record


def outcome(stream: list[Record]) -> list[Record]:
    return sorted({record.name: record for record in stream}.values())


def pairs(theirs: Trace, ours: Trace) -> Iterator[Pair]:
    known = {(record.name, record.data)
             for stream in theirs.streams.values() for record in stream}
    for section, stream in {**theirs.streams, **ours.streams}:
        old, new = theirs.streams[section, stream], ours.streams[section, stream]
        if stream == SETUP:
            old, new = sorted(old), sorted(new)
        elif stream == STATE:
            # How many states a driver passes through depends on timing, but each needs a precedent.
            for passing in sorted(set(new) - set(outcome(new))):
                if (passing.name, passing.data) not in known:
                    yield Pair(section, None, passing, False)
            old, new = outcome(old), outcome(new)
        matches = (nearest(old, new) if stream == ASYNC else
                   align(old, new, [lambda r: r, lambda r: r.name]))
        for other, mine in matches:
            yield Pair(section, other, mine, mine is not None and (mine.name, mine.data) in known)
