# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A Debian kernel, and what the lab derives from it once and caches."""

import hashlib
import re
import shutil
import struct
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import userland
from arch import AMD64, Arch
from common import (CACHE, CPUS, KERNELS, LAB, STATE, TESTING, TREE, TREE_ALIAS,
                    cached, digest, pipeline, run, words)

# Where Linux keeps the drivers that Debian does not build.
UNSHIPPED = {"erdma": "drivers/infiniband/hw/erdma",
             "siw": "drivers/infiniband/sw/siw"}
SOURCE_PARTS = (*UNSHIPPED.values(), "scripts")
# kernel-doc and its Sphinx extension, which only the newest kernel has to provide.
KERNEL_DOC_PARTS = ("tools/docs/kernel-doc", "tools/lib/python",
                    "Documentation/sphinx/kerneldoc.py")
# The modules of each file system through which the host can share its directories.
SHARE_MODULES = {"9p": ("9pnet_virtio", "9p"), "virtiofs": ("virtiofs",)}


def unpack_module(source: Path, target: Path) -> None:
    """Copy a module uncompressed: an emulated CPU is slow to do that."""
    target.parent.mkdir(parents=True, exist_ok=True)
    pipeline('zstd -dcf <"$1" >"$2"', source, re.sub(r"(?<=\.ko)\.\w+$", "", str(target)))


def copy_lists(source: Path, target: Path) -> None:
    """Copy what depmod needs to know of a kernel, beside its modules."""
    for name in ("order", "builtin", "builtin.modinfo"):
        shutil.copy(source / f"modules.{name}", target)


@dataclass(frozen=True)
class Kernel:
    series: str

    @property
    def release(self) -> str:
        return (STATE / self.series).read_text()

    @property
    def arch(self) -> Arch:
        return AMD64

    @property
    def cache_name(self) -> str:
        return self.release

    @property
    def prefix(self) -> Path:
        """The directory that holds lib/modules."""
        return Path("/")

    @property
    def installed(self) -> Path:
        return self.prefix / "lib/modules" / self.release

    @property
    def headers(self) -> Path:
        return self.installed / "build"

    def has(self, option: str) -> bool:
        return f"\nCONFIG_{option}=" in (self.headers / ".config").read_text()

    @property
    def page_size(self) -> int:
        return 1024 * next((kib for kib in (16, 64) if self.has(f"ARM64_{kib}K_PAGES")), 4)

    @property
    def share_type(self) -> str:
        """Enterprise Linux leaves 9p out."""
        return "9p" if self.has("NET_9P_VIRTIO") else "virtiofs"

    @property
    def make_flags(self) -> tuple[str, ...]:
        """What kbuild is told for every module."""
        return ()

    @property
    def driver_flags(self) -> tuple[str, ...]:
        """What kbuild is told for the drivers, but not for test modules."""
        return ()

    def kbuild(self, directory: Path, *args: str) -> str:
        """Build the modules of a directory, and return any messages."""
        if directory.is_relative_to(TREE):
            directory = TREE_ALIAS / directory.relative_to(TREE)
        return pipeline('make "$@" 2>&1', "-s", f"-j{CPUS}", "-C",
                        self.headers, f"M={directory}", *self.make_flags,
                        "CONFIG_DEBUG_INFO_BTF_MODULES=", *args, "modules")

    def cached(self, name: str, what: str,
               fill: Callable[[Path], None]) -> Path:
        return cached(CACHE / "kernels" / self.cache_name / name,
                      f"preparing {what} of Linux {self.series}", fill)

    def unpack_source(self, out: Path, *parts: str) -> None:
        """Unpack parts of the matching linux-source, or all of it."""
        name = f"linux-source-{self.series}"
        version = run("dpkg-query", "-Wf", "${Version}",
                      f"linux-headers-{self.release}")
        run("apt-get", "download", f"{name}={version}", cwd=out)
        pipeline('dpkg-deb --fsys-tarfile ./*.deb |'
                 'tar -xO "./usr/src/$1.tar.xz" | xz -dT0 |'
                 'tar -x --strip-components=1 "${@:2}"; rm ./*.deb', name,
                 *(f"{name}/{part}" for part in parts), cwd=out)

    def source(self) -> Path:
        """The few parts of the source that the lab uses."""
        parts = [*SOURCE_PARTS]
        if self.series == KERNELS[-1]:
            parts += KERNEL_DOC_PARTS
        key = hashlib.sha256(" ".join(parts).encode()).hexdigest()[:8]
        return self.cached(f"source-{key}", "the source",
                           lambda out: self.unpack_source(out, *parts))

    def reference_driver(self, module: str) -> Path:
        """Linux's own driver, unmodified; Debian's build if there is one."""
        def fill(out: Path) -> None:
            if module in UNSHIPPED:
                shutil.copytree(self.source() / UNSHIPPED[module], out,
                                dirs_exist_ok=True)
                self.kbuild(out, "CONFIG_INFINIBAND_ERDMA=m",
                            "CONFIG_RDMA_SIW=m")
            else:
                path = run("modinfo", "-b", self.prefix, "-k", self.release, "-n", module)
                unpack_module(Path(path.strip()), out / f"{module}.ko")

        return self.cached(module, f"the {module}", fill) / f"{module}.ko"

    def modules(self) -> Path:
        """The modules that the file "modules" selects, with all they need."""
        def fill(out: Path) -> None:
            patterns = words(LAB / "modules")
            wanted: set[str] = set()
            for line in (self.installed / "modules.dep").open():
                paths = line.replace(":", "").split()
                if any(fnmatch(paths[0], f"kernel/{pattern}.ko*")
                       for pattern in patterns):
                    wanted.update(paths)
            for path in wanted:
                unpack_module(self.installed / path, out / path)

        return self.cached(f"modules-{digest(LAB / 'modules')}",
                           "the modules", fill)

    def image(self) -> Path:
        """The kernel unpacked, for QEMU to start at its PVH entry point."""
        def fill(out: Path) -> None:
            data = Path(f"/boot/vmlinuz-{self.release}").read_bytes()
            offset, length = struct.unpack_from("<II", data, 0x248)
            start = (data[0x1f1] + 1) * 512 + offset
            # The payload's last word is the unpacked size.
            (out / "payload").write_bytes(data[start:start + length - 4])
            tool = "xz" if data.startswith(b"\xfd7zXZ", start) else "zstd"
            pipeline('"$1" -d <payload >vmlinux; rm payload', tool, cwd=out)

        return self.cached("image", "the image", fill) / "vmlinux"

    def initrd(self) -> Path:
        """Busybox, and the modules that reach the root on the host."""
        init = TESTING / "guest/initrd.sh"

        def fill(out: Path) -> None:
            files = out / "files"
            files.mkdir()
            listing = run("modprobe", "-d", self.prefix, "-S", self.release, "--show-depends",
                          "-a", "virtio_pci", "overlay", *SHARE_MODULES[self.share_type])
            paths = dict.fromkeys(Path(line.split()[1])
                                  for line in listing.splitlines()
                                  if line.startswith("insmod"))
            for number, path in enumerate(paths):
                unpack_module(path, files / f"{number:02}-{path.name}")
            shutil.copy(userland.root(self.arch) / "usr/bin/busybox", files)
            shutil.copy(init, files / "init")
            pipeline("find . | cpio -oH newc >../initrd", cwd=files)
            shutil.rmtree(files)

        return self.cached(f"initrd-{digest(init)}", "the initrd",
                           fill) / "initrd"

    def root_disk(self) -> Path:
        """The lab's initrd as a file system, for another initramfs to mount as its root."""
        initrd = self.initrd()

        def fill(out: Path) -> None:
            # systemd takes only a file system with an os-release for a root.
            pipeline('mkdir -p files/{dev,etc,proc,run,sys}; cpio -iD files <"$1";'
                     'echo ID=lab >files/etc/os-release;'
                     'mkfs.ext4 -qd files disk 32M; rm -r files', initrd, cwd=out)

        return self.cached(f"disk-{initrd.parent.name}", "a root disk", fill) / "disk"
