# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The command line."""

import argparse

import build
from common import KERNELS
from kernel import Kernel


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="lab")
    sub = parser.add_subparsers(required=True).add_parser("build")
    sub.add_argument("--kernel", choices=KERNELS, default="7.3")
    sub.add_argument("--driver", choices=("ours", "linux"), default="ours")
    sub.add_argument("parts", nargs="*")
    args = parser.parse_args(argv)
    kernel = Kernel(args.kernel)
    parts = args.parts or build.DRIVERS
    names = [part for part in parts if part in build.DRIVERS]
    if args.driver == "linux":
        print(*map(kernel.reference_driver, names))
    elif names:
        build.drivers(kernel, names)
    if "kmod" in parts:
        build.test_modules(kernel)
    for part in set(parts) & set(build.PROGRAMS):
        build.programs(part)
    return 0
