# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The two kinds of job: a boot with its scripts, and a command on the host."""

import os
import shlex
import subprocess
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import build
import coverage
import exceptions
import inputs
import providers
import machine
import runner
from boot import Boot
from common import LAB, TREE
from results import Report, Result

# A job that has never passed is thought to take half its limit, and this for each script.
SECONDS_PER_SCRIPT = 15
# The host tests that are running.  Each is a process group of its own, which
# an interrupt from the terminal does not reach.
RUNNING: set[subprocess.Popen[str]] = set()


@dataclass(frozen=True)
class HostJob:
    name: str
    command: tuple[str, ...]
    timeout: int
    boots_guests: bool
    places: tuple[str, ...]

    def __str__(self) -> str:
        return f"host: {self.name}"

    @property
    def listing(self) -> str:
        return f"{self}: {shlex.join(self.command)}"

    @property
    def reads(self) -> list[str]:
        if not self.boots_guests:
            return [*self.places]
        return [*self.places, *inputs.GUEST_SCRIPTS, inputs.EXCEPTIONS]

    @property
    def guess(self) -> float:
        return self.timeout / 2

    def run(self, report: Report) -> coverage.Counts:
        path = [*map(build.programs, build.programs_in(shlex.join(self.command))),
                os.environ["PATH"]]
        environment = os.environ | {"PATH": ":".join(map(str, path)), "PYTHONPATH": str(LAB)}
        with ExitStack() as stack:
            # Its guests take turns in one slot, and its limit starts when it has that.
            if self.boots_guests:
                stack.enter_context(machine.slot())
                scratch = stack.enter_context(tempfile.TemporaryDirectory())
                environment[machine.LENT_SLOT] = f"{scratch}/slot"
            result = Result(self.name)
            process = stack.enter_context(subprocess.Popen(
                ["setpriv", "--pdeathsig", "TERM", "timeout", "-vk10", str(self.timeout),
                 *self.command], text=True, errors="replace", stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment))
            RUNNING.add(process)
            stack.callback(RUNNING.remove, process)
            result.lines = process.communicate()[0].splitlines()
        result.finish(process.returncode)
        report.add("host", result)
        return {}


@dataclass(frozen=True)
class GuestJob:
    boot: Boot
    scripts: tuple[Path, ...]

    def __str__(self) -> str:
        more = f" and {len(self.scripts) - 1} more" if self.scripts[1:] else ""
        return f"{self.boot}: {self.scripts[0].stem}{more}"

    @property
    def listing(self) -> str:
        return f"{self.boot}: {' '.join(script.stem for script in self.scripts)}"

    @property
    def our_drivers(self) -> list[str]:
        return [name for name in self.boot.modules
                if self.boot.driver == "ours" and name in build.DRIVERS]

    @property
    def reads(self) -> list[str]:
        # Nothing says what the command of --prepare reads.
        return [*([inputs.EVERYTHING] if self.boot.prepare else []), *inputs.GUEST_SCRIPTS,
                *map(build.driver_folder, self.our_drivers),
                *([providers.FOLDER] if self.boot.providers else []),
                *([inputs.EXCEPTIONS] if exceptions.may_apply(self.boot) else []),
                *(os.path.relpath(script, TREE) for script in self.scripts)]

    @property
    def guess(self) -> float:
        return self.boot.timeout / 2 + SECONDS_PER_SCRIPT * len(self.scripts)

    def run(self, report: Report) -> coverage.Counts:
        """Return which lines or branches have run, if the kernel counts them."""
        directory = runner.run_tests(self.boot, [*self.scripts], report)
        if not self.boot.debug:
            return {}
        return coverage.of_boot(directory, self.boot.kernel, self.our_drivers)


Job = HostJob | GuestJob


def stop_host_tests() -> None:
    for process in RUNNING.copy():
        process.terminate()
