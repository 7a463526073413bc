# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A kernel that is not installed in the lab's root: unpacked packages, or a built tree."""

import hashlib
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import build
from arch import AMD64, ARM64, Arch
from common import LabError, run, stamp
from kernel import Kernel, copy_lists

HELP = "see \"Another kernel\" in Documentation/devel/lab.rst"
# A guest cannot reach its root, or have a device, without one option of each group.
NEEDED = (("MODULES",), ("BLK_DEV_INITRD",), ("DEVTMPFS",), ("TMPFS",), ("OVERLAY_FS",),
          ("VIRTIO_PCI",), ("NET_9P_VIRTIO", "VIRTIO_FS"), ("SERIAL_8250",), ("INOTIFY_USER",))


@dataclass(frozen=True)
class GivenKernel(Kernel):
    """The lab reads the directory, and keeps all that it derives in its cache."""

    directory: Path

    @abstractmethod
    def module_files(self) -> list[Path]:
        """The kernel's modules, always in the same order."""

    @abstractmethod
    def copy_modules(self, out: Path) -> None:
        """Fill a module directory as installing would, up to running depmod."""

    @cached_property
    def arch(self) -> Arch:
        for option, arch in (("X86_64", AMD64), ("ARM64", ARM64)):
            if self.has(option):
                return arch
        raise LabError(f"the kernel in {self.directory} is for neither x86-64 nor arm64")

    @cached_property
    def cache_name(self) -> str:
        """A kernel that is built again keeps its release, so its files' stamps count too."""
        stamps = [(path, stamp(path)) for path in (self.image(), self.headers / "Module.symvers",
                                                   *self.module_files())]
        return f"{self.release}-{hashlib.sha256(repr(stamps).encode()).hexdigest()[:8]}"

    @property
    def prefix(self) -> Path:
        def fill(out: Path) -> None:
            modules = out / "lib/modules" / self.release
            modules.mkdir(parents=True)
            self.copy_modules(modules)
            (modules / "vmlinuz").symlink_to(self.image())
            run("depmod", "-b", out, self.release)

        return self.cached("installed", "the module index", fill)

    @property
    def make_flags(self) -> tuple[str, ...]:
        return (*self.arch.make_flags, f"INSTALL_MOD_PATH={self.prefix}")

    def source(self) -> Path:
        raise LabError(f"the lab has no source from which to build Linux's drivers for "
                       f"{self.release}")

    def check(self) -> None:
        for path in (self.image(), self.headers / "Module.symvers"):
            if not path.is_file():
                raise LabError(f"{path} is missing; {HELP}")
        for group in NEEDED:
            if not any(map(self.has, group)):
                raise LabError(f"the lab cannot boot Linux {self.release}: it is built without "
                               + " or ".join(f"CONFIG_{option}" for option in group))


class BuiltTree(GivenKernel):
    @cached_property
    def release(self) -> str:
        return (self.directory / "include/config/kernel.release").read_text().strip()

    @property
    def headers(self) -> Path:
        return self.directory

    def image(self) -> Path:
        return self.directory / self.arch.image

    def module_files(self) -> list[Path]:
        return [(self.directory / line).with_suffix(".ko")
                for line in (self.directory / "modules.order").read_text().split()]

    def copy_modules(self, out: Path) -> None:
        copy_lists(self.directory, out)
        for module in self.module_files():
            target = out / "kernel" / module.parent.relative_to(self.directory)
            target.mkdir(parents=True, exist_ok=True)
            build.strip(self, module, target)


class UnpackedPackages(GivenKernel):
    def find(self, what: str, *patterns: str) -> Path:
        found = {path.resolve() for pattern in patterns for path in self.directory.glob(pattern)}
        if not found:
            raise LabError(f"{self.directory} holds no {what} ({' or '.join(patterns)}); {HELP}")
        return min(found)

    @cached_property
    def release(self) -> str:
        patterns = ("lib/modules/*/kernel", "usr/lib/modules/*/kernel")
        first = self.find("built kernel tree, and no modules", *patterns)
        releases = {path.parent.name for pattern in patterns
                    for path in self.directory.glob(pattern)}
        if len(releases) > 1:
            raise LabError(f"{self.directory} holds several kernels "
                           f"({' '.join(sorted(releases))}); unpack only one there")
        return first.parent.name

    @cached_property
    def headers(self) -> Path:
        return self.find("headers", f"usr/src/linux-headers-{self.release}",
                         f"usr/src/kernels/{self.release}")

    def image(self) -> Path:
        return self.find("image", f"boot/vmlinuz-{self.release}",
                         f"lib/modules/{self.release}/vmlinuz",
                         f"usr/lib/modules/{self.release}/vmlinuz")

    @property
    def make_flags(self) -> tuple[str, ...]:
        """Debian's Makefile only includes another, by the path that it has once installed."""
        text = (self.headers / "Makefile").read_text()
        if "include /usr/src/" not in text:
            return super().make_flags

        def fill(out: Path) -> None:
            (out / "Makefile").write_text(text.replace("/usr/src/", f"{self.directory}/usr/src/"))

        return (*super().make_flags, f"--file={self.cached('make', 'a Makefile', fill)}/Makefile")

    @property
    def module_directory(self) -> Path:
        return self.find("modules", f"lib/modules/{self.release}",
                         f"usr/lib/modules/{self.release}")

    def module_files(self) -> list[Path]:
        return sorted((self.module_directory / "kernel").rglob("*.ko*"))

    def copy_modules(self, out: Path) -> None:
        copy_lists(self.module_directory, out)
        (out / "kernel").symlink_to(self.module_directory / "kernel")


def kernel_in(directory: Path, name: str = "") -> Kernel:
    """Without a name, messages and build/ know the kernel by its release."""
    kind = BuiltTree if (directory / "include/config/kernel.release").exists() else UnpackedPackages
    kernel = kind(name or kind("", directory).release, directory)
    kernel.check()
    return kernel
