# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The architectures of the guests."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Arch:
    # Debian's name.
    name: str
    # The prefix of the compiler and the binary tools.
    cross: str
    # Where a build of the kernel leaves the image to boot.
    image: str

    @property
    def make_flags(self) -> tuple[str, ...]:
        """A distribution's headers may ask for a compiler by a name that the root lacks."""
        foreign = (f"ARCH={self.name}",) if self.cross else ()
        return (*foreign, f"CROSS_COMPILE={self.cross}", f"CC={self.cross}gcc")


AMD64 = Arch("amd64", "", "arch/x86/boot/bzImage")
ARM64 = Arch("arm64", "aarch64-linux-gnu-", "arch/arm64/boot/Image")
