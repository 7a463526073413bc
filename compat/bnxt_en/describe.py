# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Describe an installed bnxt_en in a header, and refuse one that differs from abi.h.

usage: describe.py HEADER MODULE KERNEL_IMAGE... -- COMPILER...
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
    pass


def base_btf(sections: dict[str, bytes], images: list[str]) -> bytes:
    """A module built out of tree brings its base along; any other uses the kernel's."""
    if ".BTF.base" in sections:
        return sections[".BTF.base"]
    for image in filter(Path.is_file, map(Path, images)):
        found = btf.kernel_btf(image)
        if found:
            return found
    raise Refusal("its types build on the kernel's BTF, which is in none of\n  "
                  + "\n  ".join(images) + "\nInstall this kernel's image package.")


def macros(types: btf.Btf) -> Iterator[tuple[str, str]]:
    wanted = set(re.findall(r"\((bnxt\w*)", CHECK.read_text()))
    for entry in types.own:
        name = types.name(entry.name)
        if name in wanted and entry.kind == btf.FUNC:
            yield f"BTF_TYPE_{name}", types.spell(entry.ref)
        if name in wanted and entry.kind == btf.STRUCT:
            yield f"BTF_SIZE_{name}", str(entry.ref)
            words = entry.words
            for member, kind, place in zip(words[::3], words[1::3], words[2::3]):
                # A bit field has its width in the top byte, and so matches nothing.
                yield f"BTF_OFFSET_{name}__{types.name(member)}", str(place // 8)
                yield f"BTF_TYPE_{name}__{types.name(member)}", types.spell(kind)


def describe(module: Path, images: list[str]) -> str:
    sections = btf.elf_sections(btf.unpack(module.read_bytes()))
    if ".BTF" not in sections:
        raise Refusal("it has no BTF, so its layouts cannot be verified.")
    defines = dict(macros(btf.Btf(base_btf(sections, images), sections[".BTF"])))
    aliases = re.findall(rb"(?:^|\0)alias=(pci:[\w*]+)", sections[".modinfo"])
    defines["BNXT_EN_MODULE_ALIASES"] = "; ".join(f'MODULE_ALIAS("{a.decode()}")' for a in aliases)
    defines["BNXT_EN_CARRIED"] = "1"
    return "".join(f"#define {name} {value}\n" for name, value in defines.items())


def verify(header: Path, compiler: list[str]) -> None:
    result = subprocess.run([*compiler, "-include", str(header), str(CHECK)],
                            capture_output=True, text=True)
    if result.returncode == 0:
        return
    source = CHECK.read_text().splitlines()
    numbers = sorted({int(number) for number in re.findall(r"check\.c:(\d+)", result.stderr)})
    failed = re.findall(r"^SAME_\w+\((\w+)(?:, (\w+))?", "\n".join(source[n - 1] for n in numbers),
                        re.MULTILINE)
    places = [".".join(filter(None, place)) for place in failed]
    raise Refusal("its interface differs from the one that bnxt_re knows, in\n  "
                  + ("\n  ".join(places) or result.stderr))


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
