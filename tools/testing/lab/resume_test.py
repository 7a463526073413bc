#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Test, on a copy of the tree, which jobs run again after which change."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import inputs
import plan
from common import TREE
from jobs import GuestJob, HostJob, Job
from ktap import Suite

# Each run of this test leaves its name in build/runs, and then does as build/NAME says.
SCRIPT = """echo "$1" >>build/runs
[ ! -e "build/$1" ] || . "build/$1"
printf 'KTAP version 1\\nok 1 a\\nok 2 b\\n1..2\\n'
"""
PLAN = ("check host first --timeout 60 --reads README.md sh build/test first\n"
        "check host second --timeout 50 --reads MAINTAINERS sh build/test second\n")


def append(path: Path, text: str = "\n") -> None:
    with path.open("a") as file:
        file.write(text)


def uses_script(job: Job, *names: str) -> bool:
    return isinstance(job, GuestJob) and any(script.stem in names for script in job.scripts)


def uses_erdma(job: Job) -> bool:
    if isinstance(job, GuestJob):
        return "erdma" in job.our_drivers
    return " erdma-" in job.name or job.name in ("parity", "profiles", "features", "refusals",
                                                 "interop-compat")


def boots_guests(job: Job) -> bool:
    return isinstance(job, GuestJob) or job.boots_guests


def runs_others_code(job: Job) -> bool:
    if isinstance(job, HostJob):
        return job.boots_guests
    return any(word in str(job) for word in ("driver=", "rdma-core=", " rxe", " siw"))


def check_inputs(tree: Path, suite: Suite) -> None:
    """The jobs of the real plan, and the changes that must and must not concern them."""
    jobs = plan.read(["check", "all"], plan.Choice("", "", "ours", []))
    snapshot = inputs.Snapshot(tree)
    files = {job: snapshot.files(job.reads) for job in jobs}

    def concerns(path: str, expected: Callable[[Job], bool]) -> None:
        wrong = [job.listing for job in jobs if (path in files[job]) != (
            expected(job) or uses_script(job, "install", "initramfs", "lockdown")
            or isinstance(job, HostJob) and job.name in ("lint", "resume", "dkms"))]
        suite.check(f"{path} is an input of the right jobs", not wrong, "\n".join(wrong))

    concerns("Documentation/index.rst", lambda job: False)
    concerns("drivers/infiniband/hw/erdma/main.c", uses_erdma)
    concerns("drivers/infiniband/hw/libhca/Makefile", lambda job: True)
    concerns("tools/testing/guest/tests/reload.sh", lambda job: uses_script(job, "reload"))
    concerns("tools/testing/guest/tests/nvmeof.sh",
             lambda job: uses_script(job, "nvmeof", "hardware"))
    concerns("tools/testing/guest/lib.sh", boots_guests)
    concerns("tools/testing/guest/initrd.sh", boots_guests)
    concerns("tools/testing/guest/erdma-options.sh", lambda job: uses_script(
        job, "erdma-start", "erdma-limits", "erdma-vectors", "erdma-large"))
    concerns("tools/testing/exceptions/cases.csv", runs_others_code)
    for script, path in (("storm", "Documentation/recipes/nvmeof-host.sh"),
                         ("restart", "tools/testing/guest/kfault.sh"),
                         ("kverbs", "tools/testing/kmod/Kbuild"),
                         ("verbs", "tools/testing/verbs/Makefile"),
                         ("doctor", "tools/hca-doctor/hca-doctor")):
        users = [job for job in jobs if uses_script(job, script)]
        suite.check(f"{script} reads {path}",
                    bool(users) and all(path in files[job] for job in users))
    suite.check("a computed path counts as its directory, and a bare $TREE as the tree",
                inputs.named_by('. "$TREE/a/b$x.sh"; cd "$TREE"') == {"a", inputs.EVERYTHING})

    digest = snapshot.digest([])
    snapshot.surroundings += "another version of a package"
    suite.check("the root's packages count", snapshot.digest([]) != digest
                and "\\nqemu-system-x86\\t" in snapshot.surroundings)


def check_selection(suite: Suite) -> None:
    def selected(*tests: str) -> list[Job]:
        return plan.select(["check"], plan.Choice("", "", "ours", [*tests]))

    suite.check("a slow test is left out of make check",
                not any(uses_script(job, "bounce") for job in selected()))
    suite.check("it runs if it is named, and adds no combination for another test",
                bool(selected("bounce"))
                and selected("device", "bounce") == selected("device") + selected("bounce"))


def check_runs(tree: Path, suite: Suite) -> None:
    """Whole runs of a plan with two host tests."""
    lab = [str(tree / "tools/testing/lab/lab"), "check", "--jobs=1"]
    runs, orders = tree / "build/runs", tree / "build/second"
    (tree / "build").mkdir()
    (tree / "build/test").write_text(SCRIPT)
    (tree / "tools/testing/plan").write_text(PLAN)

    def expect(name: str, ran: str, *options: str, failed: int = 0, **variables: str) -> None:
        runs.write_text("")
        done = subprocess.run([*lab, *options], cwd=tree, text=True, capture_output=True,
                              env=os.environ | variables)
        suite.check(name, sorted(runs.read_text().split()) == ran.split()
                    and f"2 jobs: {2 - len(ran.split())} reused" in done.stdout
                    and done.stdout.count("(reused)") == 2 - len(ran.split())
                    and done.stdout.endswith(f"{4 - 2 * failed} passed, {failed} failed\n")
                    and done.returncode == failed, done.stdout + done.stderr)
        orders.unlink(missing_ok=True)

    orders.write_text("touch build/hangs; exec sleep 50")
    with subprocess.Popen(lab, cwd=tree, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tree / "build/hangs").exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGKILL)
    orders.unlink()
    expect("a run that was killed resumes", "second")
    (tree / "README.md").touch()
    expect("jobs that have passed are reused, and their cases count", "")
    append(tree / "README.md")
    expect("a changed file runs only the job that reads it", "first")
    (tree / "tools/testing/plan").write_text(PLAN.replace("test second", "test second again"))
    expect("a changed line of the plan runs only its job", "second")
    append(tree / "new-file")
    orders.write_text("cp MAINTAINERS build/old; echo >MAINTAINERS; cp build/old MAINTAINERS")
    expect("an unknown file runs every job", "first second")
    expect("a change during a job, even if undone, runs it again", "second")
    orders.write_text("exit 1")
    expect("--fresh runs every job", "first second", "--fresh", failed=1)
    expect("a failure annuls the pass before it", "second")
    for record in (tree / "build/records").iterdir():
        if record.is_file():
            record.write_bytes(record.read_bytes()[:100])
    expect("a damaged record is not used", "first second")
    expect("a variable of the build runs every job", "first second", CFLAGS="-DOTHER")


def main() -> int:
    suite = Suite()
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        for name in inputs.listing(TREE):
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(TREE / name, tree / name)
        check_inputs(tree, suite)
        check_selection(suite)
        check_runs(tree, suite)
    return suite.end()


if __name__ == "__main__":
    sys.exit(main())
