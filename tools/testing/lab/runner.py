# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Follow a guest through its tests, and judge each by output and logs."""

import os
import re
import select
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import exceptions
import machine
from boot import Boot, find_test
from common import TREE, LabError, say
from ktap import Case, Verdict
from machine import Process
from results import KERNEL_TROUBLE, MODEL_TROUBLE, Report, Result

# On a busy host, an emulated CPU can run into a breakpoint that another has
# already patched out of the kernel.  Any module of ours would taint it.
STALE_BREAKPOINT = re.compile(r"int3: 0000 .*\n.* Not tainted ")
# UEFI firmware clears the screen on every serial port.
ESCAPES = re.compile(r"^(\x1b\[[0-9;=]*[A-Za-z])+")
SAW_VIOLATIONS = 1
VIOLATION = "the model saw a violation"
TROUBLE = "the kernel reported trouble"
# Stages that are judged by their exit status alone.
WITHOUT_CASES = ("boot", "command")
EVIDENCE_LINES = 60


class EmulatorFault(LabError):
    """The guest died before it ran anything of ours."""


class Log:
    """A file that another process appends to."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.offset = 0

    def news(self) -> list[str]:
        data = self.path.read_bytes() if self.path.exists() else b""
        end = data.rfind(b"\n") + 1
        text, self.offset = data[self.offset:end], end
        return text.decode(errors="replace").splitlines()


def from_first(pattern: re.Pattern[str], lines: list[str]) -> str:
    """The lines around the first match, or nothing."""
    for number, line in enumerate(lines):
        if pattern.search(line):
            return "\n".join(lines[max(number - 5, 0):][:EVIDENCE_LINES])
    return ""


class Follower:
    """Reads the marks that lib.sh's stage() puts around each test."""

    def __init__(self, boot: Boot, directory: Path, report: Report) -> None:
        self.boot = boot
        self.directory = directory
        self.report = report
        self.console = Log(directory / "console.log")
        self.model = Log(directory / "model.log")
        self.result = Result("boot")
        self.failed = False
        # The cases that were put off to a boot of their own, each after its test.
        self.harmful: list[tuple[str, str]] = []

    def harm_is_done(self) -> bool:
        """A kernel that a case was expected to harm may hang, and is not waited for."""
        return (any(setting.startswith("ONLY_CASE=") for setting in self.boot.env)
                and bool(from_first(KERNEL_TROUBLE, Log(self.console.path).news())))

    def lines(self, qemu: Process, models: list[Process]) -> Iterator[str]:
        """The guest's output, until it ends or a test runs out of time."""
        assert qemu.stdin and qemu.stdout
        pending, grace = b"", 0
        while not any(model.poll() for model in models):
            if time.monotonic() > self.result.start + self.boot.timeout + grace:
                if grace:
                    return
                self.result.fail(f"no end after {self.boot.timeout} s")
                grace = 5
                with suppress(BrokenPipeError):
                    qemu.stdin.write(b"\n")
            if select.select([qemu.stdout], [], [], 1)[0]:
                data = os.read(qemu.stdout.fileno(), 65536)
                if not data:
                    return
                with (self.directory / "output.log").open("ab") as log:
                    log.write(data)
                *whole, pending = (pending + data).split(b"\n")
                yield from (ESCAPES.sub("", line.decode(errors="replace")) for line in whole)
            elif self.harm_is_done():
                return
            elif self.boot.icount:
                # With -icount, QEMU at times fails to move an idle guest's
                # clock on, until something wakes its main loop.
                with suppress(BrokenPipeError):
                    qemu.stdin.write(b" ")

    def conclude(self, lost: str = "") -> None:
        """Add what the logs say to the current result, and report it."""
        result, console = self.result, self.console.news()
        model = self.model.news()
        if evidence := from_first(MODEL_TROUBLE, model):
            result.fail(VIOLATION, evidence)
        elif lost:
            result.lines += model[-10:]
        if evidence := from_first(KERNEL_TROUBLE, console):
            result.fail(TROUBLE, evidence)
        elif result.failed or lost:
            result.lines += console[-EVIDENCE_LINES:]
        if lost:
            result.fail(lost, (self.directory / "qemu.log").read_text())
        self.failed |= result.failed
        self.harmful += [(result.name, case.name) for case in result.cases(Verdict.SKIPPED)
                         if case.reason == exceptions.OWN_BOOT]
        self.report.add(str(self.boot), result)
        self.result = Result("boot")

    def follow(self, qemu: Process, models: list[Process]) -> None:
        finished = False
        for line in self.lines(qemu, models):
            # A test's last line may lack its newline.
            text, mark, rest = line.partition("lab:end ")
            if line.startswith("lab:begin "):
                self.result.name = line.removeprefix("lab:begin ")
            elif line == "lab:finished":
                finished = True
            elif text or not mark:
                self.result.lines.append(text)
            if self.report.live:
                self.report.echo(self.result)
            if mark:
                self.result.finish(int(rest),
                                   self.result.name not in WITHOUT_CASES)
                self.conclude()
        if self.result.name == "boot" and STALE_BREAKPOINT.search(
                "\n".join(Log(self.console.path).news())):
            raise EmulatorFault(f"QEMU ran stale code, so {self.boot} must "
                                f"boot again; see {self.console.path}")
        for model in models if finished else ():
            # Its last words come when QEMU has gone.
            with suppress(subprocess.TimeoutExpired):
                model.wait(5)
        if any(model.poll() not in (None, 0, SAW_VIOLATIONS) for model in models):
            self.conclude("the model crashed")
        else:
            self.conclude("" if finished else "the guest did not finish")


class Collector(Report):
    """Keeps results for a later verdict, and prints nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.results: list[Result] = []

    def add(self, where: str, result: Result) -> None:
        self.results.append(result)


def boot_once(boot: Boot, scripts: list[Path], report: Report) -> Follower:
    with machine.started(boot, scripts) as (directory, qemu, models):
        say(f"booting {boot}")
        follower = Follower(boot, directory, report)
        follower.follow(qemu, models)
    if follower.failed or report.live:
        say(f"the logs of {boot} are in {directory.relative_to(TREE)}")
    return follower


def boot_patiently(boot: Boot, scripts: list[Path], report: Report) -> Follower:
    try:
        return boot_once(boot, scripts, report)
    except EmulatorFault as fault:
        say(str(fault))
        return boot_once(boot, scripts, report)


def run_harmful(boot: Boot, script: Path, name: str, report: Report) -> None:
    """Run a case that harms another's driver, and expect a failure or the harm."""
    verdict, collector = Result(f"{script.stem}, {name} alone"), Collector()
    boot_patiently(replace(boot, env=(*boot.env, f"ONLY_CASE={name}")), [script], collector)
    # A guest that fails before the test starts proves nothing.
    seen = [case.name for result in collector.results if result.name == script.stem
            for case in result.cases(Verdict.FAILED) if case.name in (name, VIOLATION, TROUBLE)]
    if seen:
        reason = exceptions.listed_cases(boot, boot.adapters[0])[name].reason
        verdict.added.append(Case(name, Verdict.EXPECTED, reason))
        say(f"{boot}: {name}: {'; '.join(seen).replace(name, 'the case failed')}, as expected")
    else:
        verdict.fail(f"{name} did not fail, but exceptions/cases.csv lists it",
                     "\n".join(line for result in collector.results
                               for line in result.detail() or result.lines))
    report.add(str(boot), verdict)


def run_tests(boot: Boot, scripts: list[Path], report: Report,
              unload: bool = True) -> Path:
    """Boot, run the scripts, and return the directory of the logs."""
    if unload and boot.load:
        scripts = [*scripts, find_test("unload")]
    if unload and boot.debug:
        scripts = [*scripts, find_test("checkers")]
    follower = boot_patiently(boot, scripts, report)
    by_name = {script.stem: script for script in scripts}
    for test, case in follower.harmful:
        run_harmful(boot, by_name[test], case, report)
    return follower.directory


def shell(boot: Boot) -> int:
    with machine.started(boot, []) as (_, qemu, _):
        return qemu.wait()
