# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The command line."""

import subprocess
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import boot
import branches
import build
import coverage
import layers
import lint
import plan
import profiles
import runner
import schedule
from common import CPUS, DEBUG, KERNELS, LAB, TESTING, LabError, is_given
from kernels import kernel_named
from jobs import GuestJob
from results import Report

PARTS = (*build.DRIVERS, "kmod", *build.PROGRAMS)
DEMO_KERNEL = {"erdma-iwarp": "6.12", "erdma-roce": "7.3", "bnxt-p5": "6.12",
               "bnxt-p7": "7.3"}


def do_build(args: Namespace) -> int:
    kernel = kernel_named(args.kernel)
    parts = args.parts or build.DRIVERS
    if unknown := set(parts) - set(PARTS):
        raise LabError(f"'{min(unknown)}' is not one of: {' '.join(PARTS)}")
    names = [part for part in parts if part in build.DRIVERS]
    with build.exclusive(kernel):
        if args.driver == "linux":
            print(*map(kernel.reference_driver, names), sep="\n")
        elif names:
            build.drivers(kernel, names)
        if "kmod" in parts:
            build.test_modules(kernel)
    for part in set(parts) & set(build.PROGRAMS):
        build.programs(part, kernel.arch)
    return 0


def do_layers(args: Namespace) -> int:
    if unknown := set(args.drivers) - set(build.DRIVERS):
        raise LabError(f"'{min(unknown)}' is not one of: {' '.join(build.DRIVERS)}")
    found = layers.check(lint.KERNEL, args.drivers or build.DRIVERS)
    print(found, end="")
    return int(bool(found))


def do_run(args: Namespace) -> int:
    guest = boot.from_options(args, args.kernel, args.adapter)
    scripts = [boot.find_test(name) for name in args.tests]
    report = Report(live=args.verbose or bool(args.command))
    if not args.command:
        if not scripts:
            raise LabError("name a test, or give a command with -c")
        runner.run_tests(guest, scripts, report)
        return report.close()
    with tempfile.TemporaryDirectory() as directory:
        script = Path(directory, "command.sh")
        script.write_text(args.command)
        runner.run_tests(guest, [*scripts, script], report, unload=False)
    return 1 if report.failures else 0


def do_shell(args: Namespace) -> int:
    return runner.shell(boot.from_options(args, args.kernel, args.adapter))


def do_check(args: Namespace) -> int:
    choice = plan.Choice(args.kernel or "", args.adapter, args.driver, args.tests)
    jobs = plan.select(args.tiers, choice)
    if not jobs:
        raise LabError(f"nothing in {plan.PLAN} matches; try \"make check-all\", "
                       "or \"lab run\" for any other combination")
    # Nothing records what a given kernel consists of.
    fresh = args.fresh or is_given(choice.kernel)
    report = Report()
    run = schedule.Run(jobs, report)
    if args.list:
        for job in jobs:
            print(job.listing + " (reusable)" * (not fresh and run.can_reuse(job)))
        return 0
    # Much of the full matrix sleeps through the timeouts of firmware.
    run.run_all(args.jobs or (2 * CPUS if "all" in args.tiers else CPUS), fresh)
    if DEBUG in args.tiers and choice.any_guest:
        if not choice.tests:
            coverage.judge_lines(run.counts, report)
        if choice.wants(branches.TEST):
            branches.judge(run.counts, report)
    print(run.summary())
    return report.close()


def do_demo(args: Namespace) -> int:
    choice = plan.Choice(args.kernel or "", args.adapter, args.driver, [])
    column = plan.GIVEN if is_given(choice.kernel) else choice.kernel
    guests = [choice.apply(guest) for adapter, kernel in DEMO_KERNEL.items()
              for guest, _ in plan.guest_line([column or kernel, adapter, "demo"], choice.kernel)]
    if not any(guests):
        raise LabError(f"Linux {args.kernel} cannot drive {args.adapter}")
    report = Report(verbose=True)
    jobs = [GuestJob(guest, (boot.find_test("demo"),)) for guest in guests if guest]
    with ThreadPoolExecutor(CPUS) as pool:
        for _ in pool.map(lambda job: schedule.attempt(job, report), jobs):
            pass
    return report.close(recap=True)


def do_conformance(args: Namespace) -> int:
    return subprocess.call(["env", f"PYTHONPATH={LAB}",
                            TESTING / "compare/conformance/conformance",
                            *(["--adapter", args.adapter] if args.adapter else [])])


def do_profiles(args: Namespace) -> int:
    chosen = [args.profile] if args.profile else [
        profile for family in profiles.FAMILIES for profile in profiles.drawn(family, args.seed)]
    for profile in chosen:
        print(f"{profile.name}: {profile.adapter}", *profile.settings)
    return 0


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="lab", description="See Documentation/devel/lab.rst.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: Callable[[Namespace], int],
                text: str) -> ArgumentParser:
        sub = commands.add_parser(name, help=text, description=text)
        sub.set_defaults(action=action)
        return sub

    def guest_options(sub: ArgumentParser) -> None:
        sub.add_argument("--kernel", type=boot.kernel_name, default=KERNELS[-1])
        sub.add_argument("--adapter", default="erdma-roce",
                         help=f"one of {' '.join(boot.ADAPTERS)}, or two "
                         "joined by a comma")
        boot.add_options(sub)

    def choice_options(sub: ArgumentParser) -> None:
        sub.add_argument("--kernel", type=boot.kernel_name)
        sub.add_argument("--adapter", choices=boot.MODELLED)
        sub.add_argument("--driver", choices=("ours", "linux"), default="ours")
        sub.set_defaults(adapter="")

    # The entry point does these two by itself.
    commands.add_parser("exec", help="run a command in the lab's root"
                        ).add_argument("command", nargs="+")
    commands.add_parser("clean", help="remove the lab's cache")

    sub = command("build", do_build, "build modules and programs")
    sub.add_argument("--kernel", type=boot.kernel_name, default=KERNELS[-1])
    sub.add_argument("--driver", choices=("ours", "linux"), default="ours")
    sub.add_argument("parts", nargs="*", metavar="PART",
                     help=f"{' '.join(PARTS)} (default: the drivers)")

    sub = command("run", do_run, "boot one guest and run tests in it")
    guest_options(sub)
    sub.add_argument("-v", "--verbose", action="store_true")
    sub.add_argument("-c", "--command", help="a shell command to run")
    sub.add_argument("tests", nargs="*", metavar="TEST")

    guest_options(command("shell", do_shell, "boot one guest to a prompt"))
    choice_options(command("demo", do_demo, "show each adapter at work"))

    sub = command("check", do_check, "run the test plan")
    choice_options(sub)
    sub.add_argument("--all", dest="tiers", action="store_const",
                     const=["check", "all"], help="the full matrix")
    sub.add_argument("--debug", dest="tiers", action="store_const",
                     const=[DEBUG], help="the tests of the debug kernel")
    sub.set_defaults(tiers=["check"])
    sub.add_argument("--list", action="store_true", help="only show the jobs")
    sub.add_argument("--fresh", action="store_true",
                     help="also run the jobs that have passed on the same inputs")
    sub.add_argument("--jobs", type=boot.positive, metavar="NUMBER",
                     help="the most jobs at a time (default: one for each CPU, "
                     "or two with --all)")
    sub.add_argument("tests", nargs="*", metavar="TEST")

    command("conformance", do_conformance,
            "compare rdma-core's own tests on Linux's driver and on ours"
            ).add_argument("--adapter", choices=boot.MODELLED, default="")

    sub = command("profiles", do_profiles, "list the firmware profiles and their settings")
    sub.add_argument("--seed", type=boot.positive, default=profiles.SEED)
    sub.add_argument("--profile", type=profiles.find, metavar="NAME",
                     help="only this one, which may be the path of a report")

    sub = command("lint", lambda args: lint.lint(args.paths),
                  "run the static checks, on the paths or on the whole tree")
    sub.add_argument("paths", nargs="*", metavar="PATH")

    command("layers", do_layers, "run only the check of the layers, on libhca and the drivers"
            ).add_argument("drivers", nargs="*", metavar="DRIVER")
    return top
