# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Which figures there are, their targets, and their values in the logs."""

import re
from dataclasses import dataclass
from fractions import Fraction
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
TRANSFERS = {f"{way}_{size}k": f"{size} KiB {way}"
             for size in (4, 128) for way in ("read", "write")}
CONTROL = {f"{verb}_{kind}": f"{verb} {kind.upper()}"
           for kind in ("qp", "cq", "mr")
           for verb in ("create", "connect", "destroy")
           if verb != "connect" or kind == "qp"}
MEMORY = {"memory.qp": "QP, 385 + 129", "memory.cq": "CQ of 4,096",
          "memory.mr": "MR of 256 pages"}

SECTIONS = {
    "Instructions per call": {
        **{f"call.{name}": text for name, text in CALLS.items()},
        "call.mean": "geometric mean",
        "interrupt": "interrupt to handler"},
    "Doorbells per chain of 16": {
        "send_chain.doorbells": "sends, and their polls",
        "recv_chain.doorbells": "receives"},
    "Instructions per NVMe-oF I/O": {
        f"io.{name}.instructions": text for name, text in TRANSFERS.items()},
    "Doorbells per NVMe-oF I/O": {
        f"io.{name}.doorbells": text for name, text in TRANSFERS.items()},
    "Instructions, control path": {
        **{f"{name}.instructions": text for name, text in CONTROL.items()},
        "register_small.instructions": "1 GiB of 4 KiB pages",
        "register_huge.instructions": "1 GiB of 2 MiB pages"},
    "Commands, control path": {
        f"{name}.commands": text for name, text in CONTROL.items()},
    "Memory in bytes": {**MEMORY, "memory.device": "idle device"},
}
GROWTH = {**{f"{name}.instructions": f"{text}, instructions"
             for name, text in CONTROL.items()},
          **{name: f"{text}, bytes" for name, text in MEMORY.items()}}
GROWTH_TARGET = 1.1

# Ratios to the Linux driver; any other figure must not be above it.
TARGETS = {
    "bnxt_re": {"call.mean": 0.35, "call.write_16": 0.25, "call.poll_16": 0.45,
                "memory.qp": 0.6, "memory.cq": 0.25, "memory.mr": 0.25,
                "memory.device": 0.7},
    # Linux's erdma is at the floor in two calls.
    "erdma": {"call.mean": 0.7, "call.write_16": 0.45, "call.poll_16": 0.35,
              "memory.qp": 0.75, "call.recv_1": 1.15, "call.poll_0": 1.15},
}
NOT_OFFERED = {("erdma", "call.srq_16")}

Figures = dict[str, float]


@dataclass
class Comparison:
    base: float
    value: float
    target: float

    @property
    def ratio(self) -> float:
        return self.value / self.base

    @property
    def met(self) -> bool:
        return round(self.ratio, 2) <= self.target


def read(log: Path) -> Figures:
    figures = {name: float(Fraction(value)) for name, value in re.findall(
        r"^figure (\S+) ([-\d/]+)$", log.read_text(), re.MULTILINE)}
    for prefix in ("call", "floor"):
        figures[f"{prefix}.mean"] = geometric_mean(
            value for name, value in figures.items()
            if name.startswith(f"{prefix}."))
    return figures


class Results:
    """The figures of one run.  One that is missing raises KeyError."""

    def __init__(self, directory: Path) -> None:
        self.linux, self.ours = (
            {driver: read(directory / f"{adapter}.{origin}.log")
             for driver, adapter in ADAPTERS.items()}
            for origin in ("linux", "ours"))

    def compare(self, driver: str, name: str) -> Comparison | None:
        if (driver, name) in NOT_OFFERED:
            return None
        return Comparison(self.linux[driver][name], self.ours[driver][name],
                          TARGETS[driver].get(name, 1.0))

    def growth(self, driver: str, name: str) -> Comparison:
        return Comparison(self.ours[driver][f"1000.{name}"],
                          self.ours[driver][f"10000.{name}"], GROWTH_TARGET)

    def floor(self, name: str) -> float | None:
        if not name.startswith("call."):
            return None
        return self.ours["bnxt_re"][name.replace("call.", "floor.")]
