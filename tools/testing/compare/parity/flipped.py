# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A bnxt_re with one reserved bit flipped, which only the comparison can notice."""

from pathlib import Path

import build
from common import BUILD, TREE, LabError, locked, step
from kernel import Kernel

SOURCE = "drivers/infiniband/hw/bnxt_re/verbs/gid.c"
ANCHOR = "struct bnxt_re_cmd_add_gid req = {"
FLIP = " .rsvd1 = cpu_to_le32(BIT(31)),"
# The record that it changes, and how.
DIFFERENCE = ("setup new_gid", "byte 47: 00 -> 80")


def module(kernel: Kernel) -> Path:
    text = (TREE / SOURCE).read_text()
    if text.count(ANCHOR) != 1:
        raise LabError(f"{SOURCE} has no place for the flipped bit; see {__file__}")
    out = BUILD / f"{kernel.series}-flipped"
    with locked(out), step("building bnxt_re with a flipped bit"):
        build.mirror(build.MODULE_SOURCES, out)
        (out / SOURCE).unlink()
        (out / SOURCE).write_text(text.replace(ANCHOR, ANCHOR + FLIP))
        kernel.kbuild(out, *build.KBUILD_FLAGS, "DRIVERS=bnxt_re")
    return out / build.driver_folder("bnxt_re") / "bnxt_re.ko"
