# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Debian's packages of any suite and architecture, unpacked but not installed."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from common import pipeline, run


@dataclass(frozen=True)
class Archive:
    """An apt that is set up in a scratch directory, and thinks that nothing is installed."""

    scratch: Path

    def apt(self, *command: str) -> str:
        return run("env", f"APT_CONFIG={self.scratch}/apt.conf", *command,
                   cwd=self.scratch / "archives")

    def unpack(self, out: Path, *packages: str) -> None:
        self.apt("apt-get", "download", *packages)
        self.extract(out)

    def unpack_with_dependencies(self, out: Path, *packages: str) -> None:
        self.apt("apt-get", "install", "--yes", "--download-only", *packages)
        self.extract(out)

    def extract(self, out: Path) -> None:
        """Older packages still put files in /lib and /bin, which are links."""
        for name in ("bin", "sbin", "lib"):
            if not (out / name).is_symlink():
                (out / "usr" / name).mkdir(parents=True)
                (out / name).symlink_to(f"usr/{name}")
        pipeline('for deb in *.deb; do dpkg-deb --fsys-tarfile "$deb" |'
                 'tar -xC "$1" --keep-directory-symlink; done; rm ./*.deb', out,
                 cwd=self.scratch / "archives")


@contextmanager
def opened(architectures: str, *suites: str, kind: str = "deb") -> Iterator[Archive]:
    """The suites, on the mirror of the lab's root.  The first architecture is the default."""
    mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)").split()[0]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for directory in ("archives/partial", "lists/partial"):
            (scratch / directory).mkdir(parents=True)
        (scratch / "sources.list").write_text(
            "".join(f"{kind} [arch={architectures}] {mirror} {suite} main\n" for suite in suites))
        settings = {"APT::Architecture": architectures.split(",")[0],
                    "APT::Architectures": architectures, "APT::Sandbox::User": "root",
                    "Dir::Cache": scratch, "Dir::Etc::SourceList": scratch / "sources.list",
                    "Dir::State::Lists": scratch / "lists", "Dir::State::Status": "/dev/null"}
        (scratch / "apt.conf").write_text(
            "".join(f'{key} "{value}";\n' for key, value in settings.items()))
        archive = Archive(scratch)
        archive.apt("apt-get", "update", "--error-on=any")
        yield archive
