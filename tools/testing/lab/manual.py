# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Render the manual, and check the kernel-doc comments that it draws on.

kernel-doc and its Sphinx extension are those of the newest kernel's source.
Each check returns its findings, or raises a LabError that has them.
"""

import re
import sys
import tempfile
from pathlib import Path

from common import BUILD, KERNELS, TREE, LabError, run
from kernel import Kernel

KERNEL = Kernel(KERNELS[-1])
PAGES = TREE / "Documentation"
HTML = BUILD / "html"
LIBRARY = "drivers/infiniband/hw/libhca/"
EXPORT = re.compile(r"^EXPORT_SYMBOL\w*\((\w+)", re.MULTILINE)
# A variable has a DOC: block of its name, because the builds for older kernels run a
# kernel-doc that knows no variables.
COMMENT = re.compile(r"^/\*\*\n \* (?:DOC: )?(\w+)(.*?)\*/", re.MULTILINE | re.DOTALL)

# A file with a fault, and what its check must say of it.
PLANTED_WARNING = ("a.c", "/**\n * f() - do nothing\n */\nvoid f(int x)\n{\n}\n",
                   "'x' not described")
PLANTED_EXPORT = ("a.c", "/* Does nothing. */\nvoid f(void)\n{\n}\nEXPORT_SYMBOL_GPL(f);\n",
                  "f is exported, but has no kernel-doc")


def sphinx(builder: str, pages: Path, out: Path) -> str:
    """Read every page afresh, because Sphinx repeats no warning for a cached one."""
    with tempfile.TemporaryDirectory() as doctrees:
        return run("env", f"srctree={KERNEL.source()}", "sphinx-build", "--quiet",
                   "--no-color", "--fail-on-warning", "--builder", builder,
                   "--conf-dir", PAGES, "--doctree-dir", doctrees, pages, out,
                   title="sphinx-build")


def is_source(path: str) -> bool:
    """Whether a change to the file can change the manual."""
    return (path.endswith(".rst") or path == "Documentation/conf.py"
            or (path.startswith(LIBRARY) and path.endswith((".c", ".h"))))


def check_pages(paths: list[str]) -> str:
    """Read the whole manual, since its pages refer to each other; or a lone page."""
    first = Path(paths[0])
    with tempfile.TemporaryDirectory() as out:
        return sphinx("dummy", first.parent if first.is_absolute() else PAGES, Path(out))


def check_comments(paths: list[str]) -> str:
    return run("python3", KERNEL.source() / "tools/docs/kernel-doc", "--none", "-Wall",
               "-Werror", *paths, cwd=TREE, title="kernel-doc")


def check_exports(paths: list[str]) -> str:
    """Each exported symbol needs kernel-doc that says in which context it is used."""
    found = ""
    for path in paths:
        text = (TREE / path).read_text()
        comments = dict(COMMENT.findall(text))
        for symbol in EXPORT.findall(text):
            if symbol not in comments:
                found += f"{path}: {symbol} is exported, but has no kernel-doc\n"
            elif "\n * Context:" not in comments[symbol]:
                found += f"{path}: the kernel-doc of {symbol} has no Context: section\n"
    return found


def main() -> None:
    try:
        print(sphinx("html", PAGES, HTML), end="")
    except LabError as error:
        sys.exit(f"lab: {error}")
    print(f"The manual is in {HTML.relative_to(TREE)}/index.html")


if __name__ == "__main__":
    main()
