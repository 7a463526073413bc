# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Turn what a guest wrote about a device into entries: "KIND NAME", one each."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

# The members of ib_device_ops, and the bits that each takes.
Layout = dict[str, range]

MEMBER = re.compile(r"(?:\(\*(?P<function>\w+)\)\(.*\)|(?P<data>\w+)(?::(?P<bits>\d+))?);"
                    r"\s*/\*\s*(?P<byte>\d+)(?::\s*(?P<bit>\d+))?\s+(?P<size>\d+) \*/")


def layout_of(pahole: str) -> Layout:
    layout = {}
    for member in MEMBER.finditer(pahole):
        first = 8 * int(member["byte"]) + int(member["bit"] or 0)
        width = int(member["bits"] or 8 * int(member["size"]))
        layout[member["function"] or member["data"]] = range(first, first + width)
    return layout


def ops(data: bytes, layout: Layout) -> Iterator[str]:
    assert max(bits.stop for bits in layout.values()) == 8 * len(data)
    value = int.from_bytes(data, "little")
    return (f"op {name}" for name, bits in layout.items()
            if value >> bits.start & (1 << len(bits)) - 1)


def files(kind: str, listing: str) -> Iterator[str]:
    """Files that have numbers for names count as one."""
    for mode, path in map(str.split, listing.splitlines()):
        name = re.sub(r"^/sys/(class/infiniband/DEV|bus/pci/devices/PCI|kernel/debug)/+", "", path)
        name = re.sub(r"(/|uverbs)(0x[0-9a-f]+|\d+)$|(uverbs)\d+(?=/)", r"\1\3N", name)
        yield f"{kind} {name}"
        if int(mode, 8) & 0o300 == 0o200:
            yield f"{kind} {name} writable"


def keys(node: object) -> Iterator[str]:
    """The names in rdma's JSON, and the flags, which are lists of strings."""
    if isinstance(node, dict):
        for name, value in node.items():
            yield name
            yield from (f"{name} {key}" for key in keys(value))
    elif isinstance(node, list):
        for item in node:
            yield from [item] if isinstance(item, str) else keys(item)


def capabilities(devinfo: str) -> Iterator[str]:
    """The limits that are not zero, and the flags."""
    for name, value in re.findall(r"^\t+(\w+):\t+(\S+)", devinfo, re.MULTILINE):
        if not re.fullmatch(r"(0x)?0+|\w+_NONE", value):
            yield f"verbs {name}"
    yield from (f"verbs {flag}" for flag in re.findall(r"^\t+([A-Z_0-9]+)$", devinfo, re.MULTILINE))


def module(modinfo: str) -> Iterator[str]:
    yield from (f"alias {alias}" for alias in re.findall(r"^alias: +(.*)", modinfo, re.MULTILINE))
    yield from (f"parameter {name}" for name in re.findall(r"^parm: +(\w+)", modinfo, re.MULTILINE))


def read(directory: Path, layout: Layout) -> set[str]:
    device, pci = (directory / "names").read_text().split()

    def text(name: str) -> str:
        return (directory / name).read_text().replace(device, "DEV").replace(pci, "PCI")

    return {
        *ops((directory / "ops").read_bytes(), layout),
        *text("uverbs").splitlines(),
        *capabilities(text("devinfo")),
        *module(text("module")),
        *files("sysfs", text("sysfs")),
        *files("debugfs", text("debugfs")),
        *(f"debugfs line {label}" for label in re.findall(r"^(.+?)\s+:", text("lines"), re.M)),
        *(f"counter {name}" for name in keys(json.loads(text("counters")))),
        *(f"netlink {path.name.removeprefix('netlink-')} {name}"
          for path in directory.glob("netlink-*")
          for name in keys(json.loads(text(path.name) or "[]")))}
