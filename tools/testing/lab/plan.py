# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Read the test plan, and gather its lines into jobs."""

import argparse
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import boot
import build
import profiles
from boot import Boot
from common import BOOTABLE, KERNELS, TESTING, TREE, LabError, is_given
from inputs import EVERYTHING
from jobs import GuestJob, HostJob, Job
from profiles import Profile

PLAN = TESTING / "plan"
# In the plan, this stands for a kernel whose directory the user has given.
GIVEN = "given"
PROFILES = "profiles:"
HOST_LIMIT = 1200
# This line marks a test of what the Linux drivers do not promise.
OURS_ONLY = "\n# For our drivers only.\n"


@dataclass(frozen=True)
class Choice:
    """The part of the plan that the user wants; empty means no limit."""

    kernel: str
    adapter: str
    driver: str
    tests: list[str]

    def apply(self, guest: Boot) -> Boot | None:
        if self.driver == "linux":
            if guest.driver == "none":
                return None
            kernel = boot.REFERENCE_KERNEL.get(guest.modules[0], guest.kernel)
            guest = replace(guest, driver="linux",
                            kernel=self.kernel or kernel)
        wanted = (self.kernel in ("", guest.kernel)
                  and self.adapter in ("", *guest.adapters))
        return guest if wanted and not guest.obstacle() else None

    def wants(self, test: str) -> bool:
        return not self.tests or test in self.tests

    def wants_on_host(self, test: str, adapter: str) -> bool:
        return (self.wants(test) and self.adapter in ("", adapter)
                and not self.kernel and self.driver == "ours")

    def suits(self, script: Path) -> bool:
        return self.driver == "ours" or OURS_ONLY not in script.read_text()

    @property
    def any_guest(self) -> bool:
        return not self.kernel and not self.adapter and self.driver == "ours"


def expand(column: str, everything: list[str]) -> list[str]:
    """A column is "all", or alternatives joined by "|"."""
    return everything if column == "all" else column.split("|")


def adapters_of(column: str) -> list[tuple[str, Profile | None]]:
    """The adapters of a column, each with its firmware profile if it has one."""
    if not column.startswith(PROFILES):
        return [(name, None) for name in expand(column, boot.PRINCIPAL)]
    return [(one.adapter, one) for one in profiles.expand(column.removeprefix(PROFILES))]


def guest_line(words: list[str], chosen: str = "") -> Iterator[tuple[Boot, list[str]]]:
    parser = argparse.ArgumentParser(prog=str(PLAN), add_help=False)
    parser.add_argument("kernels")
    parser.add_argument("adapters")
    parser.add_argument("tests", nargs="+")
    boot.add_options(parser)
    args = parser.parse_intermixed_args(words)
    for kernel, (adapter, profile) in product(expand(args.kernels, [*KERNELS]),
                                              adapters_of(args.adapters)):
        args.profile = profile
        if kernel == GIVEN:
            if is_given(chosen):
                yield boot.from_options(args, chosen, adapter), args.tests
        elif kernel in BOOTABLE:
            yield boot.from_options(args, kernel, adapter), args.tests
        else:
            raise LabError(f"{PLAN}: there is no kernel '{kernel}'")


def host_line(name: str, words: list[str]) -> Iterator[tuple[HostJob, str]]:
    """Each job, and the adapter that it is for, if it is for one."""
    parser = argparse.ArgumentParser(prog=str(PLAN), add_help=False)
    parser.add_argument("--timeout", type=boot.positive, default=HOST_LIMIT)
    parser.add_argument("--reads", action="append", default=[])
    parser.add_argument("--guests", action="store_true")
    parser.add_argument("--each")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    args = parser.parse_args(words)
    if not args.command:
        raise LabError(f"{PLAN}: the host test '{name}' has no command")
    for place in args.reads:
        if not (TREE / place).exists():
            raise LabError(f"{PLAN}: '{name}' reads {place}, which does not exist")
    places = tuple(str(Path(place)) for place in args.reads or [EVERYTHING])
    job = HostJob(name, tuple(args.command), args.timeout, args.guests, places)
    if not args.each:
        yield job, ""
        return
    for adapter, profile in adapters_of(args.each):
        if adapter not in boot.MODELLED:
            raise LabError(f"{PLAN}: there is no modelled adapter '{adapter}'")
        driver = build.driver_folder(boot.MODELLED[adapter])
        choice = ("--profile", profile.name) if profile else ("--adapter", adapter)
        yield replace(job, name=f"{name} {choice[1]}", places=(*places, driver),
                      command=(*job.command, *choice)), adapter


def read(tiers: list[str], choice: Choice, path: Path = PLAN) -> list[Job]:
    """The host's jobs, and then the guests'."""
    commands: dict[str, Job] = {}
    boots: dict[Boot, list[Path]] = {}
    for line in path.read_text().replace("\\\n", "").splitlines():
        match shlex.split(line, comments=True):
            case []:
                pass
            case ["check" | "all" | "debug" as tier, "host", name, *words]:
                for job, adapter in host_line(name, words):
                    if tier in tiers and choice.wants_on_host(name, adapter):
                        commands[job.name] = job
            case ["check" | "all" | "debug" as tier, *words]:
                for planned, tests in guest_line(words, choice.kernel):
                    guest = choice.apply(planned)
                    for script in map(boot.find_test, tests):
                        if (guest and tier in tiers and choice.wants(script.stem)
                                and choice.suits(script)
                                and script not in boots.setdefault(guest, [])):
                            boots[guest].append(script)
            case _:
                raise LabError(f"{path}: cannot read the line: {line}")
    return [*commands.values(),
            *(GuestJob(guest, tuple(scripts)) for guest, scripts in boots.items())]


def select(tiers: list[str], choice: Choice) -> list[Job]:
    """The jobs of a run.  "make check" also runs a slow test that is asked for by name."""
    jobs = read(tiers, choice)
    if tiers != ["check"]:
        return jobs
    slow = [test for test in choice.tests if not read(tiers, replace(choice, tests=[test]))]
    if slow:
        jobs += read(["all"], replace(choice, tests=slow))
    return jobs
