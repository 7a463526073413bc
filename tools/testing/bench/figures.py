# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Which figures there are, their targets, and their values in the logs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from pathlib import Path
from statistics import geometric_mean

ADAPTERS = {"bnxt_re": "bnxt-p7", "erdma": "erdma-roce"}
CALLS = {
    "send_1": "post_send: one SEND",
    "reg_send": "registration + SEND",
    "write_16": "16 chained writes",
    "recv_1": "post_recv of 1",
    "recv_16": "post_recv of 16",
    "srq_16": "post_srq_recv of 16",
    "poll_0": "poll_cq, empty",
    "poll_1": "poll_cq, 1 receive",
    "poll_16": "poll_cq, 16 receives",
    "arm": "req_notify_cq",
    "map_32": "map_mr_sg, 32 pages",
}
MORE_CALLS = {
    "poll_send_1": "poll_cq, 1 send",
    "poll_send_16": "poll_cq, 16 sends",
    "poll_chain": "poll_cq, 1 for a chain of 16",
    "read_1": "post_send: RDMA read",
    "poll_read": "poll_cq, 1 read",
    "sges_4": "post_send: 4 SGEs",
    "inline_64": "post_send: 64 bytes inline",
    "ud_send": "post_send: UD",
    "ud_poll": "poll_cq, 1 UD receive",
    "shared_16": "poll_cq, 16 of 100 QPs",
}
FIRST_TABLE = {f"call.{name}": text for name, text in CALLS.items()}
SECOND_TABLE = {f"more.{name}": text for name, text in MORE_CALLS.items()}
PASSES = {"passed.send": "a send, polled elsewhere", "passed.recv": "a receive, polled elsewhere",
          "passed.apart": "different QPs and CQs"}
LOAD = {"instructions": "driver's instructions", "all_instructions": "all instructions",
        "events": "doorbells + interrupts"}
# These are the parts of the events.  They have no target, since moderation trades among them.
EVENTS = {"doorbells": "doorbells", "interrupts": "adapter's interrupts",
          "timer_interrupts": "timer's interrupts"}
WAYS = ("read", "write")
TRANSFERS = {f"{way}_{size}k": f"{size} KiB {way}"
             for size in (4, 128) for way in WAYS}
CONTROL = {f"{verb}_{kind}": f"{verb} {kind.upper()}"
           for kind in ("qp", "cq", "mr")
           for verb in ("create", "connect", "destroy")
           if verb != "connect" or kind == "qp"}
MEMORY = {"memory.qp": "QP, 385 + 129", "memory.cq": "CQ of 4,096",
          "memory.mr": "MR of 256 pages"}

SECTIONS = {
    "Instructions per call": {
        **FIRST_TABLE,
        "call.mean": "geometric mean",
        "interrupt": "interrupt to handler"},
    "Instructions, more calls": SECOND_TABLE,
    "Cache lines per call": {
        **{f"lines.{name}": text for name, text in FIRST_TABLE.items()},
        "lines.call.mean": "geometric mean"},
    "Cache lines, more calls": {f"lines.{name}": text for name, text in SECOND_TABLE.items()},
    "Locked instructions per call": {
        f"locked.{name}": text for name, text in (FIRST_TABLE | SECOND_TABLE).items()},
    "Lines passed between two CPUs": PASSES,
    "Doorbells per chain of 16": {
        "send_chain.doorbells": "sends, and their polls",
        "recv_chain.doorbells": "receives"},
    "Instructions per NVMe-oF I/O": {
        f"io.{name}.instructions": text for name, text in TRANSFERS.items()},
    "Doorbells per NVMe-oF I/O": {
        f"io.{name}.doorbells": text for name, text in TRANSFERS.items()},
    "CQ notifications per NVMe-oF I/O": {
        f"io.{name}.notifications": text for name, text in TRANSFERS.items()},
    **{title: {f"{mode}.{way}.{name}": f"{way}: {text}"
               for way in WAYS for name, text in LOAD.items()}
       for mode, title in (("load", "Per 4 KiB I/O at depth 32"),
                           ("moderated", "The same, with moderation"))},
    "Instructions, control path": {
        **{f"{name}.instructions": text for name, text in CONTROL.items()},
        "register_small.instructions": "1 GiB of 4 KiB pages",
        "register_huge.instructions": "1 GiB of 2 MiB pages"},
    "Commands, control path": {
        f"{name}.commands": text for name, text in CONTROL.items()},
    "Memory in bytes": {**MEMORY, "memory.device": "idle device"},
}
NAMES = [name for section in SECTIONS.values() for name in section]
GROWTH = {**{f"{name}.instructions": f"{text}, instructions"
             for name, text in CONTROL.items()},
          **{name: f"{text}, bytes" for name, text in MEMORY.items()}}
GROWTH_TARGET = 1.1
# The highest ratio of one of our figures to the same figure of an earlier run.
REGRESSION_LIMIT = 1.02
# These figures vary by more than that, because interrupts are taken as they come.
UNSTEADY = ("load.", "moderated.")
# Not every release measures these figures.  An earlier run must have all the others.
OPTIONAL = ("more.", "lines.", "locked.", "passed.")

# The highest ratios to Linux's driver; the target of any other figure is 1.
COMMON_TARGETS = {"moderated.read.events": 0.6, "moderated.write.events": 0.6, "passed.apart": 0}
TARGETS = {
    "bnxt_re": {
        **COMMON_TARGETS, "lines.call.mean": 0.55, "more.poll_send_16": 0.36,
        "call.mean": 0.35, "call.write_16": 0.25, "call.poll_16": 0.45,
        "memory.qp": 0.6, "memory.cq": 0.25, "memory.device": 0.7,
        # An MR's page list must start on a 4 KiB boundary, so it takes a page.
        # That page and 512 bytes for the MR itself are 0.293 of Linux's 15,728.
        "memory.mr": 0.3},
    "erdma": {
        **COMMON_TARGETS, "lines.call.mean": 0.82, "more.poll_send_16": 0.34,
        "call.mean": 0.7, "call.write_16": 0.45, "call.poll_16": 0.35,
        "memory.qp": 0.75,
        # Linux's erdma is about as cheap as the floor in this call.
        "call.recv_1": 1.15,
        # Both drivers spend the same on a CQ, and the figure varies by 1%.
        "create_cq.instructions": 1.02,
        # Page lists come from a DMA pool, which spares a confidential VM's bounce
        # buffers.  The pool costs more to grow than the slab that Linux uses.
        "create_mr.instructions": 1.07},
}
# The target of these figures is Linux's value plus this many bytes.  Our erdma
# has an async event ring of 32,768 entries of 16 bytes, so that it can hold an
# event of every QP and CQ.  The rest of the device must fit in Linux's figure.
ALLOWANCES = {("erdma", "memory.device"): 32768 * 16}
NOT_OFFERED = {("erdma", f"{kind}call.srq_16") for kind in ("", "lines.", "locked.")}

FIGURE = re.compile(r"^figure (\S+) ([-\d/]+)$", re.MULTILINE)


class LogError(Exception):
    """A log is missing or incomplete."""


@dataclass
class Comparison:
    base: float
    value: float
    target: float

    @property
    def ratio(self) -> float:
        """Two figures that are both 0 are equal."""
        if not self.base:
            return inf if self.value else 1
        return self.value / self.base

    @property
    def met(self) -> bool:
        """A target of 0 is not met by a figure that is merely small."""
        return not self.value or self.target > 0 and round(self.ratio, 2) <= self.target


class Figures(dict[str, float]):
    """The figures in one guest's log.  A missing one raises LogError."""

    def __init__(self, log: Path) -> None:
        self.log = log
        try:
            text = log.read_text()
        except OSError as error:
            raise LogError(f"cannot read {log}: {error.strerror}") from error
        if not FIGURE.search(text):
            raise LogError(f"{log} has no figures")
        for name, value in FIGURE.findall(text):
            self[name] = float(Fraction(value))
        for name in [name.removeprefix("data.") for name in self if name.startswith("data.")]:
            self[f"lines.{name}"] = self[f"data.{name}"] + self[f"code.{name}"]
        for prefix in ("call", "floor", "lines.call", "lines.floor"):
            calls = [value for name, value in self.items()
                     if name.startswith(f"{prefix}.")]
            if calls:
                self[f"{prefix}.mean"] = geometric_mean(calls)

    def __missing__(self, name: str) -> float:
        raise LogError(f"{self.log} lacks the figure {name}")


class Results:
    """The figures of one run, from the directory of its four logs."""

    def __init__(self, directory: Path) -> None:
        self.linux, self.ours = (
            {driver: Figures(directory / f"{adapter}.{origin}.log")
             for driver, adapter in ADAPTERS.items()}
            for origin in ("linux", "ours"))

    def compare(self, driver: str, name: str) -> Comparison | None:
        if (driver, name) in NOT_OFFERED:
            return None
        base = self.linux_figure(driver, name)
        target = TARGETS[driver].get(name, 1.0)
        if allowance := ALLOWANCES.get((driver, name)):
            target += allowance / base
        return Comparison(base, self.ours[driver][name], round(target, 2))

    def linux_figure(self, driver: str, name: str) -> float:
        """Linux's drivers have no moderation, so turning it on would change nothing."""
        return self.linux[driver][name.replace("moderated.", "load.")]

    def growth(self, driver: str, name: str) -> Comparison:
        return Comparison(self.ours[driver][f"1000.{name}"],
                          self.ours[driver][f"10000.{name}"], GROWTH_TARGET)

    def comparisons(self) -> Iterator[tuple[str, Comparison]]:
        """Every figure that has a target, with its name."""
        for driver in ADAPTERS:
            for name in NAMES:
                if figure := self.compare(driver, name):
                    yield f"{driver} {name}", figure
            for name in GROWTH:
                yield f"{driver} growth of {name}", self.growth(driver, name)

    def changes(self, earlier: "Results") -> Iterator[tuple[str, Comparison]]:
        """Each of our steady figures in the tables, beside that of an earlier run."""
        grown = [f"{live}.{name}" for live in (1000, 10000) for name in GROWTH]
        for driver in ADAPTERS:
            for name in NAMES + grown:
                if (driver, name) in NOT_OFFERED or name.startswith(UNSTEADY):
                    continue
                if name.startswith(OPTIONAL) and name not in earlier.ours[driver]:
                    continue
                yield f"{driver} {name}", Comparison(
                    earlier.ours[driver][name], self.ours[driver][name],
                    REGRESSION_LIMIT)

    def floor(self, name: str) -> float | None:
        if not name.startswith(("call.", "lines.call.")):
            return None
        return self.ours["bnxt_re"][name.replace("call.", "floor.")]
