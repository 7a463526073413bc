# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""UEFI Secure Boot for a guest, which makes Debian's kernels lock themselves down.

Debian's OVMF comes with a published key for tests, and with variables in which that key
is enrolled.  Debian's kernels load the modules that an enrolled key has signed.
"""

import shutil
from pathlib import Path

import archive
from arch import AMD64
from common import CACHE, cached, run
from kernel import Kernel

KEY = "key.pem"
CERTIFICATE = "usr/share/ovmf/PkKek-1-snakeoil.pem"
LOCKED_KEY = "usr/share/ovmf/PkKek-1-snakeoil.key"
# The package's README.Debian gives it.
PASSPHRASE = "snakeoil"
CODE = "usr/share/OVMF/OVMF_CODE_4M.secboot.fd"
VARIABLES = "usr/share/OVMF/OVMF_VARS_4M.snakeoil.fd"
# Secure Boot turns IMA on, and Linux 6.1 panics if the lab has left that one's LSM out.
KERNEL_ARGUMENT = "lsm=capability,integrity"


def tools() -> Path:
    """The firmware, its key, and the program that signs a kernel."""
    def fill(out: Path) -> None:
        with archive.opened(AMD64.name, "trixie") as debian:
            debian.unpack(out, "ovmf", "sbsigntool")
        run("openssl", "pkey", "-in", LOCKED_KEY, "-passin", f"pass:{PASSPHRASE}",
            "-out", KEY, cwd=out)

    return cached(CACHE / "secure-boot", "unpacking the UEFI firmware", fill)


def image(kernel: Kernel) -> Path:
    """The kernel, signed so that the firmware starts it."""
    def fill(out: Path) -> None:
        run(tools() / "usr/bin/sbsign", "--key", tools() / KEY, "--cert", tools() / CERTIFICATE,
            "--output", out / "vmlinuz", f"/boot/vmlinuz-{kernel.release}")

    return kernel.cached("signed", "the signed image", fill) / "vmlinuz"


def prepare(kernel: Kernel, directory: Path) -> None:
    """Sign the drivers in a boot's directory, and give it the firmware's variables."""
    for module in directory.glob("lib/modules/*/updates/*.ko"):
        run(kernel.headers / "scripts/sign-file", "sha256", tools() / KEY,
            tools() / CERTIFICATE, module)
    shutil.copy(tools() / VARIABLES, directory / "variables.fd")


def qemu_options() -> list[str]:
    return ["-machine", "smm=on", "-global", "driver=cfi.pflash01,property=secure,value=on",
            "-drive", f"if=pflash,format=raw,readonly=on,file={tools() / CODE}",
            "-drive", "if=pflash,format=raw,file=variables.fd"]
