# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Read the types of a kernel module from its BTF, on a host with no pahole."""

import lzma
import re
import struct
import subprocess
import zlib
from pathlib import Path
from typing import NamedTuple

(INT, PTR, ARRAY, STRUCT, UNION, ENUM, FWD, TYPEDEF, VOLATILE, CONST, RESTRICT,
 FUNC, PROTO, VAR, DATASEC, FLOAT, DECL_TAG, TYPE_TAG, ENUM64) = range(1, 20)

# The 32-bit words that follow a type's first three: once, and for each item.
FIXED_WORDS = {INT: 1, ARRAY: 3, VAR: 1, DECL_TAG: 1}
ITEM_WORDS = {STRUCT: 3, UNION: 3, ENUM: 2, PROTO: 2, DATASEC: 3, ENUM64: 3}

HEADER = re.compile(rb"\x9f\xeb\x01\x00[\x18\x20]\0\0\0\0\0\0\0")
PACKED = re.compile(rb"\xfd7zXZ\0|\x1f\x8b\x08|\x28\xb5\x2f\xfd")


class Type(NamedTuple):
    name: int
    kind: int
    ref: int  # the size, or the type that this one refers to
    words: tuple[int, ...]


def unpack(data: bytes) -> bytes:
    """Return the compressed stream that data starts with, or else data."""
    try:
        if data.startswith(b"\xfd7zXZ"):
            return lzma.LZMADecompressor().decompress(data)
        if data.startswith(b"\x1f\x8b"):
            return zlib.decompressobj(zlib.MAX_WBITS + 16).decompress(data)
    except (lzma.LZMAError, zlib.error):
        return data
    if data.startswith(b"\x28\xb5\x2f\xfd"):
        # What follows the stream in a kernel image makes zstd's status useless.
        return subprocess.run(["zstd", "-dc"], input=data, capture_output=True).stdout
    return data


def elf_sections(data: bytes) -> dict[str, bytes]:
    """Return the sections of a little-endian 64-bit ELF file."""
    if not data.startswith(b"\x7fELF\x02\x01"):
        return {}
    table, size, count, names = struct.unpack_from("<Q10xHHH", data, 40)
    entries = [struct.unpack_from("<I20xQQ", data, table + i * size) for i in range(count)]
    strings = data[entries[names][1]:][:entries[names][2]]
    return {strings[name:strings.index(0, name)].decode(): data[at:at + length]
            for name, at, length in entries}


def search(data: bytes) -> bytes | None:
    """Find a kernel's BTF in its memory image."""
    for match in HEADER.finditer(data):
        start, _, types, strings_at, strings = struct.unpack_from("<5I", data, match.start() + 4)
        if types > 1 << 16 and strings_at >= types:
            return data[match.start():][:start + strings_at + strings]
    return None


def kernel_btf(path: Path) -> bytes | None:
    """Find the BTF in a vmlinux, or in a boot image that holds one."""
    data = path.read_bytes()
    found = search(data)
    for match in PACKED.finditer(data):
        found = found or search(unpack(data[match.start():]))
    return found


class Btf:
    """A module's types. Their ids and names carry on from those of a base."""

    def __init__(self, base: bytes, own: bytes) -> None:
        self.types = [Type(0, 0, 0, ())]
        self.strings = b""
        self.append(base)
        first = len(self.types)
        self.append(own)
        self.own = self.types[first:]

    def append(self, blob: bytes) -> None:
        start, types_at, length, strings_at, strings = struct.unpack_from("<5I", blob, 4)
        self.strings += blob[start + strings_at:][:strings]
        words = struct.unpack_from(f"<{length // 4}I", blob, start + types_at)
        at = 0
        while at < len(words):
            name, info, ref = words[at:at + 3]
            kind = info >> 24 & 0x1f
            end = at + 3 + FIXED_WORDS.get(kind, 0) + ITEM_WORDS.get(kind, 0) * (info & 0xffff)
            self.types.append(Type(name, kind, ref, words[at + 3:end]))
            at = end

    def name(self, offset: int) -> str:
        return self.strings[offset:self.strings.index(0, offset)].decode()

    def spell(self, number: int) -> str:
        """Write a type in C, without typedefs and qualifiers."""
        name, kind, ref, words = self.types[number]
        if kind in (TYPEDEF, VOLATILE, CONST, RESTRICT, TYPE_TAG):
            return self.spell(ref)
        if kind == INT:
            return self.name(name)
        if kind in (STRUCT, FWD):
            return f"struct {self.name(name)}"
        if kind == PTR:
            return f"typeof({self.spell(ref)} *)"
        if kind == ARRAY:
            return f"typeof({self.spell(words[0])}[{words[2]}])"
        if kind == PROTO:
            arguments = ", ".join(self.spell(argument) for argument in words[1::2])
            return f"typeof({self.spell(ref)} ({arguments or 'void'}))"
        return "void"
