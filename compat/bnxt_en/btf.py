# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Read the types of a kernel module from its BTF, on a host with no pahole."""

# Enterprise Linux 9 has Python 3.9, which cannot evaluate "bytes | None".
from __future__ import annotations

import lzma
import re
import struct
import subprocess
import zlib
from pathlib import Path
from typing import NamedTuple

(INT, PTR, ARRAY, STRUCT, UNION, ENUM, FWD, TYPEDEF, VOLATILE, CONST, RESTRICT,
 FUNC, PROTO, VAR, DATASEC, FLOAT, DECL_TAG, TYPE_TAG, ENUM64) = range(1, 20)

# A type is three 32-bit words. Some kinds have a fixed number of words after
# them, and others a number for each item (a member, an argument or a value).
FIXED_WORDS = {INT: 1, ARRAY: 3, VAR: 1, DECL_TAG: 1}
ITEM_WORDS = {STRUCT: 3, UNION: 3, ENUM: 2, PROTO: 2, DATASEC: 3, ENUM64: 3}

# How a BTF header starts, and how an xz, gzip or zstd stream starts.
HEADER = re.compile(rb"\x9f\xeb\x01\x00[\x18\x20]\0\0\0\0\0\0\0")
PACKED = re.compile(rb"\xfd7zXZ\0|\x1f\x8b\x08|\x28\xb5\x2f\xfd")

# A kernel has more bytes of types than this, which tells its BTF from a chance match.
KERNEL_TYPES_MIN = 1 << 16


class Type(NamedTuple):
    """One BTF type."""

    name: int  # An offset into the strings.
    kind: int
    ref: int  # The size, or the id of the type that this one refers to.
    words: tuple[int, ...]  # All that follows the first three words.


class Member(NamedTuple):
    """One member of a struct."""

    name: str
    type_id: int
    offset: int  # In bytes.


def unpack(data: bytes) -> bytes:
    """Decompress the stream that data starts with. Other data comes back unchanged."""
    try:
        if data.startswith(b"\xfd7zXZ"):
            return lzma.LZMADecompressor().decompress(data)
        if data.startswith(b"\x1f\x8b"):
            return zlib.decompressobj(zlib.MAX_WBITS + 16).decompress(data)
    except (lzma.LZMAError, zlib.error):
        return data
    if data.startswith(b"\x28\xb5\x2f\xfd"):
        # zstd fails on the bytes that follow the stream in an image, so its status is ignored.
        return subprocess.run(["zstd", "-dc"], input=data, capture_output=True).stdout
    return data


def string_at(strings: bytes, offset: int) -> str:
    """Return one string of a table of strings that end in NUL."""
    return strings[offset:strings.index(0, offset)].decode()


def elf_sections(data: bytes) -> dict[str, bytes]:
    """Return the sections of a little-endian 64-bit ELF file."""
    if not data.startswith(b"\x7fELF\x02\x01"):
        return {}

    # These are e_shoff, e_shentsize, e_shnum and e_shstrndx.
    table, size, count, names_index = struct.unpack_from("<Q10xHHH", data, 40)
    # Each entry is sh_name, sh_offset and sh_size.
    entries = [struct.unpack_from("<I20xQQ", data, table + i * size) for i in range(count)]
    _, names_at, names_length = entries[names_index]
    names = data[names_at:names_at + names_length]
    return {string_at(names, name): data[at:at + length] for name, at, length in entries}


def search(data: bytes) -> bytes | None:
    """Find a kernel's BTF in its memory image."""
    for match in HEADER.finditer(data):
        at = match.start()
        start, _, types_length, strings_at, strings_length = struct.unpack_from("<5I", data, at + 4)
        if types_length > KERNEL_TYPES_MIN and strings_at >= types_length:
            return data[at:at + start + strings_at + strings_length]
    return None


def kernel_btf(path: Path) -> bytes | None:
    """Find the BTF in a vmlinux, or in a boot image that holds one."""
    data = path.read_bytes()
    found = search(data)
    if found:
        return found
    for match in PACKED.finditer(data):
        found = search(unpack(data[match.start():]))
        if found:
            return found
    return None


class Btf:
    """A module's types. Their ids and name offsets continue those of a base."""

    def __init__(self, base: bytes, own: bytes) -> None:
        self.types = [Type(0, 0, 0, ())]
        self.strings = b""
        self.append(base)
        first = len(self.types)
        self.append(own)
        self.own = self.types[first:]

    def append(self, blob: bytes) -> None:
        """Add the types and strings of one BTF section."""
        start, types_at, types_length, strings_at, strings_length = struct.unpack_from(
            "<5I", blob, 4)
        self.strings += blob[start + strings_at:][:strings_length]
        words = struct.unpack_from(f"<{types_length // 4}I", blob, start + types_at)
        at = 0
        while at < len(words):
            name, info, ref = words[at:at + 3]
            kind = info >> 24 & 0x1f
            items = info & 0xffff
            end = at + 3 + FIXED_WORDS.get(kind, 0) + ITEM_WORDS.get(kind, 0) * items
            self.types.append(Type(name, kind, ref, words[at + 3:end]))
            at = end

    def name(self, offset: int) -> str:
        return string_at(self.strings, offset)

    def members(self, struct_type: Type) -> list[Member]:
        """The members of a struct, without bit fields, whose width is in the top byte."""
        words = struct_type.words
        return [Member(self.name(name), type_id, bits // 8)
                for name, type_id, bits in zip(words[::3], words[1::3], words[2::3])
                if not bits >> 24]

    def spell(self, number: int) -> str:
        """Write the type with this id in C, without typedefs and qualifiers."""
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
            element, _, count = words
            return f"typeof({self.spell(element)}[{count}])"
        if kind == PROTO:
            arguments = ", ".join(self.spell(argument) for argument in words[1::2])
            return f"typeof({self.spell(ref)} ({arguments or 'void'}))"
        return "void"
