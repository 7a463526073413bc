# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Describe an installed bnxt_en in a header, and refuse one that differs from abi.h.

usage: describe.py HEADER MODULE KERNEL_IMAGE... -- COMPILER...

HEADER gets macros for the size of each struct that check.c names, the offset
and type of its members, and the type of each function. COMPILER then compiles
check.c with them. The kernel's BTF is taken from the first KERNEL_IMAGE that
has it.
"""

import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import btf

CHECK = Path(__file__).with_name("check.c")


class Refusal(Exception):
    """The reason why bnxt_re cannot be built against the module."""


def base_btf(sections: dict[str, bytes], images: list[str]) -> bytes:
    """A module built out of tree brings its base along; any other uses the kernel's."""
    if ".BTF.base" in sections:
        return sections[".BTF.base"]
    for image in map(Path, images):
        if not image.is_file():
            continue
        found = btf.kernel_btf(image)
        if found:
            return found
    raise Refusal("its types build on the kernel's BTF, which is in none of\n  "
                  + "\n  ".join(images) + "\nInstall this kernel's image package.")


def macros(types: btf.Btf) -> Iterator[tuple[str, str]]:
    """Yield the name and value of each macro that check.c needs."""
    wanted = set(re.findall(r"\((bnxt\w*)", CHECK.read_text()))
    for entry in types.own:
        name = types.name(entry.name)
        if name not in wanted:
            continue
        if entry.kind == btf.FUNC:
            yield f"BTF_TYPE_{name}", types.spell(entry.ref)
        if entry.kind == btf.STRUCT:
            yield f"BTF_SIZE_{name}", str(entry.ref)
            words = entry.words
            for member, type_id, bit_offset in zip(words[::3], words[1::3], words[2::3]):
                # A bit field has its width in the top byte, and so matches nothing.
                yield f"BTF_OFFSET_{name}__{types.name(member)}", str(bit_offset // 8)
                yield f"BTF_TYPE_{name}__{types.name(member)}", types.spell(type_id)


def describe(module: Path, images: list[str]) -> str:
    """Return the text of the header."""
    sections = btf.elf_sections(btf.unpack(module.read_bytes()))
    if ".BTF" not in sections:
        raise Refusal("it has no BTF, so its layouts cannot be verified.")
    types = btf.Btf(base_btf(sections, images), sections[".BTF"])
    defines = dict(macros(types))
    aliases = re.findall(rb"(?:^|\0)alias=(pci:[\w*]+)", sections[".modinfo"])
    defines["BNXT_EN_MODULE_ALIASES"] = "; ".join(f'MODULE_ALIAS("{a.decode()}")' for a in aliases)
    return "".join(f"#define {name} {value}\n" for name, value in defines.items())


def failed_checks(messages: str) -> Iterator[str]:
    """Yield "struct.member", or a lone name, for each check that the compiler mentions."""
    source = CHECK.read_text().splitlines()
    numbers = {int(number) for number in re.findall(r"check\.c:(\d+)", messages)}
    for number in sorted(numbers):
        check = re.match(r"SAME_\w+\((\w+)(?:, (\w+))?", source[number - 1])
        if check:
            yield ".".join(name for name in check.groups() if name)


def verify(header: Path, compiler: list[str]) -> None:
    """Compile check.c, and refuse with the name of each thing that differs."""
    result = subprocess.run([*compiler, "-include", str(header), str(CHECK)],
                            capture_output=True, text=True)
    if result.returncode == 0:
        return
    details = "\n  ".join(failed_checks(result.stderr)) or result.stderr
    raise Refusal(f"its interface differs from the one that bnxt_re knows, in\n  {details}")


def main(arguments: list[str]) -> None:
    split = arguments.index("--")
    header, module, *images = arguments[:split]
    try:
        Path(header).write_text(describe(Path(module), images))
        verify(Path(header), arguments[split + 1:])
        return
    except (Refusal, OSError) as error:
        reason = str(error)
    except (IndexError, KeyError, ValueError, RecursionError, struct.error):
        reason = "its BTF is damaged, or belongs to another kernel."
    Path(header).unlink(missing_ok=True)
    sys.exit(f"hca-drivers: cannot build bnxt_re against {module}:\n{reason}\n"
             "If that bnxt_en is a vendor's, remove it or use the vendor's bnxt_re.\n"
             'To build erdma alone, run "make DRIVERS=erdma".')


if __name__ == "__main__":
    main(sys.argv[1:])
