# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Declare the interface of an installed bnxt_en, and refuse one that lacks what bnxt_re needs.

usage: describe.py HEADER MODULE KERNEL_IMAGE... -- COMPILER...

HEADER gets each function and struct that check.c lists, as the module's BTF
describes it. A struct has its true size, and the listed members at their true
offsets. COMPILER then compiles check.c, which compares their types. The kernel's
BTF is taken from the first KERNEL_IMAGE that has it.
"""

import os
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import btf

CHECK = Path(__file__).with_name("check.c")
ENTRY = re.compile(r"^(?:FUNCTION\((?P<function>\w+)|MEMBER\((?P<struct>\w+), (?P<member>\w+))",
                   re.MULTILINE)

# compat/buildable tells these two apart by their first words.
REFUSED = """hca-drivers: cannot build bnxt_re against {module}:
{reason}
If that bnxt_en is a vendor's, remove it or use the vendor's bnxt_re."""
UNREADABLE = """hca-drivers: cannot read the layouts of {module}:
{reason}
Install this kernel's image and modules, and zstd if they are packed with it. Only root
can read some images. To build erdma alone, run "make DRIVERS=erdma"."""


class Refusal(Exception):
    """The reason why bnxt_re cannot be built against the module."""


class Unreadable(Exception):
    """A file that is needed is missing, which says nothing about the module itself."""


def base_btf(sections: dict[str, bytes], images: list[str]) -> bytes:
    """A module built out of tree brings its base along; any other uses the kernel's."""
    if ".BTF.base" in sections:
        return sections[".BTF.base"]
    for image in map(Path, images):
        if not os.access(image, os.R_OK):
            continue
        found = btf.kernel_btf(image)
        if found:
            return found
    raise Unreadable("its types build on the kernel's BTF, and none of these can be read or has "
                     "that:\n  " + "\n  ".join(images))


def listed() -> dict[str, set[str]]:
    """The functions and structs of check.c in its order, each with its members."""
    names: dict[str, set[str]] = {}
    for entry in ENTRY.finditer(CHECK.read_text()):
        names.setdefault(entry["function"] or entry["struct"], set()).add(entry["member"])
    return names


def struct_lines(types: btf.Btf, entry: btf.Type, wanted: set[str]) -> Iterator[str]:
    """Define a struct in which padding stands for every member that is not wanted."""
    tag = types.name(entry.name)
    end = "0"
    yield f"struct {tag} {{"
    for name, type_id, offset in sorted(types.members(entry), key=lambda member: member.offset):
        yield f"#define BTF_HAS_{tag}__{name}"
        if name in wanted:
            yield f"#define BTF_OFFSET_{tag}__{name} {offset}"
            yield f"\tu8 before_{name}[{offset} - ({end})];"
            yield f"\t{types.spell(type_id)} {name};"
            end = f"{offset} + sizeof({types.spell(type_id)})"
    yield f"\tu8 rest[{entry.ref} - ({end})];"
    yield "};"


def declarations(types: btf.Btf) -> Iterator[str]:
    """Yield the lines that declare what check.c lists, as far as the module has it."""
    own = {types.name(entry.name): entry for entry in types.own
           if entry.kind in (btf.STRUCT, btf.FUNC)}
    for name, members in listed().items():
        if name not in own:
            continue
        yield f"#define BTF_HAS_{name}"
        if own[name].kind == btf.STRUCT:
            yield from struct_lines(types, own[name], members)
        else:
            yield f"{types.spell(own[name].ref)} {name};"


def describe(module: Path, images: list[str]) -> str:
    """Return the text of the header."""
    sections = btf.elf_sections(btf.unpack(module.read_bytes()))
    if ".BTF" not in sections:
        raise Refusal("it has no BTF, so its layouts are unknown.")
    body = "\n".join(declarations(btf.Btf(base_btf(sections, images), sections[".BTF"])))
    aliases = re.findall(rb"(?:^|\0)alias=(pci:[\w*]+)", sections[".modinfo"])
    return "\n".join([
        "#include <linux/auxiliary_bus.h>",
        "#include <linux/netdevice.h>",
        *(f"{tag};" for tag in sorted(set(re.findall(r"struct \w+", body)))),
        body,
        "#define BNXT_EN_MODULE_ALIASES "
        + "; ".join(f'MODULE_ALIAS("{alias.decode()}")' for alias in aliases),
        ""])


def failed_checks(messages: str) -> Iterator[str]:
    """Yield "struct.member", or a function's name, for each entry that the compiler mentions."""
    source = CHECK.read_text().splitlines()
    numbers = {int(number) for number in re.findall(r"check\.c:(\d+)", messages)}
    for number in sorted(numbers):
        entry = ENTRY.match(source[number - 1])
        if entry:
            yield ".".join(name for name in entry.groups() if name)


def verify(header: Path, compiler: list[str]) -> None:
    """Compile check.c, and refuse with the name of each thing that differs."""
    # abi.h includes the header as <generated/NAME>.
    result = subprocess.run([*compiler, f"-I{header.parents[1]}", str(CHECK)],
                            capture_output=True, text=True)
    if result.returncode == 0:
        return
    details = "\n  ".join(failed_checks(result.stderr)) or result.stderr
    raise Refusal(f"what bnxt_re needs of it is missing or has another type:\n  {details}")


def main(arguments: list[str]) -> None:
    split = arguments.index("--")
    header, module, *images = arguments[:split]
    try:
        Path(header).write_text(describe(Path(module), images))
        verify(Path(header), arguments[split + 1:])
        return
    except (Unreadable, OSError) as error:
        message = UNREADABLE.format(module=module, reason=error)
    except Refusal as error:
        message = REFUSED.format(module=module, reason=error)
    except (IndexError, KeyError, ValueError, RecursionError, struct.error):
        message = REFUSED.format(module=module,
                                 reason="its BTF is damaged, or belongs to another kernel.")
    Path(header).unlink(missing_ok=True)
    sys.exit(message)


if __name__ == "__main__":
    main(sys.argv[1:])
