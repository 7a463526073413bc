# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A case, and how it is judged."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from .driver import Driver
from .machine import Failure, running

D = TypeVar("D", bound=Driver)


@dataclass
class Case(Generic[D]):
    """The model must report the violation, or nothing at all if that is empty."""

    name: str
    adapter: str
    driver: type[D]
    steps: Sequence[Callable[[D], object]]
    violation: str = ""

    @contextmanager
    def started(self, program: Path, log: Path) -> Iterator[D]:
        with running(program, self.adapter, log) as machine:
            yield self.driver(machine, self.adapter)

    def complaint(self, program: Path) -> str:
        """Run the case; the result is empty if it has passed."""
        with tempfile.NamedTemporaryFile() as file:
            log = Path(file.name)
            try:
                with self.started(program, log) as driver:
                    for step in self.steps:
                        step(driver)
            except (Failure, OSError) as failure:
                return f"{log.read_text()}{failure}\n"
            said = log.read_text()
        if not self.violation:
            return said
        return "" if self.violation in said else said or "the model reported nothing\n"
