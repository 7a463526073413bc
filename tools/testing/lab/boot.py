# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What one boot consists of, and the options that describe it."""

import argparse
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import profiles
from common import ARM64_KERNELS, BOOTABLE, DEBUG_KERNELS, KERNELS, TESTING, LabError, is_given
from profiles import Profile
from vendor import Vendor

# Each adapter's module.  The soft devices have no model: they prove tests.
MODELLED = {"erdma-iwarp": "erdma", "erdma-roce": "erdma",
            "bnxt-p5": "bnxt_re", "bnxt-p7": "bnxt_re",
            "bnxt-p4": "bnxt_re", "bnxt-vf": "bnxt_re"}
# "all" leaves out the older chip and the virtual function.
PRINCIPAL = [name for name in MODELLED if name not in ("bnxt-p4", "bnxt-vf")]
# The second port's model takes the serial port of a second adapter.
TWO_PORTS = (("bnxt-p5",), ("bnxt-p7",))
SOFT = {"rxe": "rdma_rxe", "siw": "siw"}
ADAPTERS = MODELLED | SOFT
# Where Linux's drivers do most: erdma has RoCEv2 only on 7.3, and there
# bnxt_re refuses the QPs of Debian's provider.
REFERENCE_KERNEL = {"erdma": "7.3", "bnxt_re": "6.12"}
DRIVERS = ("ours", "linux", "none")
# modprobe takes a module's parameters from the kernel's arguments too.
COMPAT_MODE = "erdma.compat_mode=1"
TESTS = TESTING / "guest/tests"


@dataclass(frozen=True)
class Boot:
    kernel: str
    adapters: tuple[str, ...]
    driver: str
    ports: int
    cpus: int
    memory: str
    iommu: bool
    slot: bool
    icount: bool
    plugin: bool
    load: bool
    trace: bool
    timeout: int
    prepare: str
    initrd: bool
    secure_boot: bool
    rdma_core: str
    providers: bool
    udev: bool
    profile: Profile | None
    settings: tuple[str, ...]
    append: tuple[str, ...]
    env: tuple[str, ...]
    # Of two guests that are joined: which this is, and the stem of their sockets.
    host: int = 0
    link: str = ""

    def __str__(self) -> str:
        return " ".join([
            self.kernel, ",".join(self.adapters),
            *([] if self.driver == "ours" else [f"driver={self.driver_kind}"]),
            *([f"initrd={self.prepare.split()[-1]}"] if self.initrd and self.prepare else []),
            *(["compat_mode"] if COMPAT_MODE in self.append else []),
            *(["ports=2"] if self.ports > 1 else []),
            *(["iommu"] if self.iommu else []),
            *(["secure-boot"] if self.secure_boot else []),
            *([f"rdma-core={self.rdma_core}"] if self.rdma_core else []),
            *(["providers"] if self.providers else []),
            *([f"profile={self.profile.name}"] if self.profile else []), *self.settings])

    @property
    def model_settings(self) -> tuple[str, ...]:
        """Of two for one key, the later counts."""
        return (*(self.profile.settings if self.profile else ()), *self.settings)

    @property
    def modules(self) -> list[str]:
        return sorted({ADAPTERS[name] for name in self.adapters})

    @property
    def vendor(self) -> Vendor | None:
        return Vendor(Path(self.driver)) if is_given(self.driver) else None

    @property
    def driver_kind(self) -> str:
        return "vendor" if self.vendor else self.driver

    @property
    def function(self) -> int:
        """The number of the adapters' PCI function, which is a setting of their models."""
        values = dict(setting.split("=", 1) for setting in self.model_settings)
        return int(values.get("function", "0"), 0)

    def functions(self, adapter: str) -> list[str]:
        """The stems of the files of an adapter's models, of which each port has one."""
        return [adapter, f"{adapter}-2"][:self.ports]

    @property
    def debug(self) -> bool:
        return self.kernel in DEBUG_KERNELS

    def obstacle(self) -> str | None:
        """Why the kernel cannot drive one of the adapters, if it cannot."""
        if self.ports > 1 and (self.adapters not in TWO_PORTS or self.function):
            return "--ports 2 is for a guest with only bnxt-p5 or bnxt-p7, as function 0"
        if self.providers and self.kernel in ARM64_KERNELS:
            return "the lab builds our providers only for x86-64"
        if self.secure_boot and self.kernel not in KERNELS:
            return "the lab has Secure Boot only for Debian's x86-64 kernels"
        if self.vendor:
            return self.vendor_obstacle(self.vendor)
        if self.kernel == "6.1" and "bnxt-p7" in self.adapters:
            return "bnxt_en of Linux 6.1 does not know the P7 chip"
        if self.debug and (self.driver != "ours" or SOFT.keys() & self.adapters):
            return "the debug kernel has no RDMA driver but ours"
        if self.kernel in ARM64_KERNELS and self.driver != "ours":
            return "the arm64 guests have no RDMA driver but ours"
        if self.driver != "linux" or is_given(self.kernel):
            return None
        if self.kernel == "6.1" and "bnxt_re" in self.modules:
            return "Debian's Linux 6.1 has no bnxt_re"
        if self.kernel != "7.3" and "erdma-roce" in self.adapters:
            return f"erdma of Linux {self.kernel} has no RoCEv2"
        return None

    def vendor_obstacle(self, vendor: Vendor) -> str | None:
        if missing := [name for name in self.modules if not vendor.has(name)]:
            return f"{vendor.directory} has no {missing[0]}.ko"
        if vendor.kernel != self.kernel:
            return f"the modules in {vendor.directory} are for Linux {vendor.kernel}"
        return None


def adapter_list(text: str) -> tuple[str, ...]:
    names = tuple(text.split(","))
    if len(set(names) & set(ADAPTERS)) != len(names) or len(names) > 2:
        raise LabError(f"'{text}' is not one or two of: {' '.join(ADAPTERS)}")
    return names


def kernel_name(text: str) -> str:
    if text not in BOOTABLE and not is_given(text):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not one of {' '.join(BOOTABLE)}, nor a path with a slash in it")
    return text


def driver_name(text: str) -> str:
    if text not in DRIVERS and not is_given(text):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not one of {' '.join(DRIVERS)}, nor a path with a slash in it")
    return text


def other_driver(text: str) -> str:
    if text != "linux" and not is_given(text):
        raise argparse.ArgumentTypeError(f"'{text}' is neither linux nor a path with a slash in it")
    return text


def assignment(text: str) -> str:
    if "=" not in text[1:]:
        raise argparse.ArgumentTypeError(f"'{text}' is not KEY=VALUE")
    return text


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")
    return int(text)


def add_options(parser: argparse.ArgumentParser) -> None:
    """The options that "lab run" and a line of the test plan share."""
    add = parser.add_argument
    add("--driver", type=driver_name, default="ours",
        help="ours; linux; a directory of built modules; or none, which is Debian's "
        "modules as installed, and nothing loaded")
    add("--ports", type=int, choices=(1, 2), default=1,
        help="with 2, the Broadcom adapter has a second function and port")
    add("--cpus", type=positive, default=2)
    add("--memory", default="2G")
    add("--iommu", action="store_true",
        help="a strict IOMMU, so that the model sees DMA to freed memory")
    add("--slot", action="store_true",
        help="devices behind PCIe root ports, for AER errors and suspend")
    add("--icount", action="store_true",
        help="one CPU whose TSC counts instructions")
    add("--plugin", action="store_true",
        help="emulated CPUs that count cache lines and locked instructions on request")
    add("--no-load", dest="load", action="store_false",
        help="leave the driver unloaded")
    add("--trace", action="store_true",
        help="have the model record what it is sent, beside the logs")
    add("--timeout", type=positive, default=300, metavar="SECONDS",
        help="the limit for the boot and for each test (default: 300)")
    add("--prepare", default="", metavar="COMMAND",
        help="run this natively first, with KERNEL and OUT set")
    add("--initrd", action="store_true",
        help="boot through the initramfs that --prepare leaves as OUT/initrd")
    add("--secure-boot", action="store_true",
        help="UEFI Secure Boot, and so lockdown, with the drivers signed")
    add("--rdma-core", default="", metavar="SUITE",
        help="the libraries and providers of another Debian suite")
    add("--providers", action="store_true",
        help="our providers, in place of the stock ones")
    add("--no-udev", dest="udev", action="store_false",
        help="do not start udev, so that devices keep the kernel's names")
    add("--profile", type=profiles.find, metavar="NAME",
        help="a firmware profile or the path of a report, which also chooses the adapter")
    add("--set", dest="settings", action="append", default=[],
        type=assignment, metavar="KEY=VALUE", help="a setting of the model")
    add("--append", action="append", default=[], metavar="ARGUMENT",
        help="a kernel argument")
    add("--compat-mode", dest="append", action="append_const", const=COMPAT_MODE,
        help="load erdma with compat_mode=1")
    add("--env", action="append", default=[], type=assignment,
        metavar="NAME=VALUE", help="a variable for the tests")


def from_options(options: argparse.Namespace, kernel: str,
                 adapters: str) -> Boot:
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in vars(options).items()}
    if options.profile:
        adapters = options.profile.adapter
    values.update(kernel=kernel, adapters=adapter_list(adapters),
                  cpus=1 if options.icount else options.cpus,
                  # udev's work would count among the instructions, and meet injected faults.
                  udev=options.udev and not options.icount and kernel not in DEBUG_KERNELS,
                  load=options.load and options.driver != "none")
    return Boot(**{field.name: values[field.name] for field in fields(Boot)
                   if field.name in values})


def described(kernel: str, adapters: str, *arguments: str) -> Boot:
    """The boot that "lab run" would make of these arguments."""
    parser = argparse.ArgumentParser()
    add_options(parser)
    return from_options(parser.parse_args(arguments), kernel, adapters)


def find_test(name: str) -> Path:
    """A test is the name of one of the tree's, or the path of a script."""
    path = Path(name) if name.endswith(".sh") else TESTS / f"{name}.sh"
    if not path.is_file():
        known = " ".join(sorted(test.stem for test in TESTS.glob("*.sh")))
        raise LabError(f"there is no test '{name}'; the tests are: {known}")
    return path.resolve()
