# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The static checks.  Each returns its findings, and "" when it has none."""

import re
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import build
import layers
import manual
from common import BUILD, CPUS, KERNELS, TREE, LabError, Word, run, words
from kernel import Kernel
from ktap import Case, Suite, Verdict

KERNEL = Kernel(KERNELS[-1])
PATCHES = TREE / "scripts/coccinelle"
LICENCE = "SPDX-License-Identifier: "
KERNEL_CODE = ("drivers/", "compat/", "include/", "tools/testing/kmod/")
# Advice that names the kernel's library, which programs do not have.
# Tracepoints name their enums through list macros, as the kernel's own do.
TRACEPOINTS = "drivers/infiniband/hw/libhca/trace.h"
LIST_MACRO_RULES = "COMPLEX_MACRO,MACRO_ARG_PRECEDENCE,TRAILING_SEMICOLON"
KERNEL_ONLY_RULES = ("PREFER_KERNEL_TYPES,PREFER_DEFINED_ATTRIBUTE_MACRO,"
                     "SSCANF_TO_KSTRTO,STRCPY,STRNCPY,CAMELCASE,BIT_MACRO,"
                     "PREFER_ETHER_ADDR_COPY,PREFER_ETHER_ADDR_EQUAL,"
                     "PREFER_ETH_ZERO_ADDR,PREFER_FALLTHROUGH,ARRAY_SIZE")
# A provider's verbs return positive errno values.
PROVIDER_RULES = f"{KERNEL_ONLY_RULES},USE_NEGATIVE_ERRNO"
# Debian's headers lack the script that lets "C=2" run, and say so; its sparse
# lacks a keyword, and cannot fold the strlen() in MODULE_INFO().
SPARSE = ("KBUILD_CHECKSRC=2", "CF=-D__typeof_unqual__=__typeof__ "
          "'-D__builtin_strlen(s)=(sizeof(s)-1)'")
SPARSE_NOISE = re.compile(r".*(checker-valid\.sh|C=2 specified).*\n")


def findings(*command: Word) -> str:
    """All that a checker prints, since some exit with 0 whatever they find."""
    done = subprocess.run(command, cwd=TREE, text=True, errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.stdout or (f"{command[0]} failed" if done.returncode else "")


def head(path: str) -> str:
    with open(TREE / path, errors="replace") as file:
        return file.readline() + file.readline()


def is_c(path: str) -> bool:
    return path.endswith((".c", ".h"))


def is_driver(path: str) -> bool:
    return is_c(path) and path.startswith("drivers/")


def is_shell(path: str) -> bool:
    return path.endswith(".sh") or bool(re.match(r"#!.*sh\n", head(path)))


def is_python(path: str) -> bool:
    return path.endswith(".py") or bool(re.match(r"#!.*python", head(path)))


def needs_licence(path: str) -> bool:
    return (is_c(path) or is_shell(path) or is_python(path)
            or bool(re.search(r"(Makefile|Kbuild|Kconfig|\.mk|\.rst|\.cocci)$", path)))


def licence(paths: list[str]) -> str:
    return "".join(f"{path}: does not start with {LICENCE}...\n"
                   for path in paths if LICENCE not in head(path))


def checkpatch(paths: list[str]) -> str:
    """Its other options are in .checkpatch.conf."""
    command: list[Word] = [KERNEL.source() / "scripts/checkpatch.pl", "--terse",
                           "--no-summary", "--file"]
    groups: dict[tuple[str, ...], list[str]] = {}
    for path in paths:
        ignored = (("--ignore", LIST_MACRO_RULES) if path == TRACEPOINTS else
                   () if path.startswith(KERNEL_CODE) else
                   ("--ignore", PROVIDER_RULES) if path.startswith("providers/") else
                   ("--ignore", KERNEL_ONLY_RULES))
        groups.setdefault(ignored, []).append(path)
    return "".join(findings(*command, *ignored, *group)
                   for ignored, group in groups.items())


def spatch(patch: Path, *sources: Word) -> str:
    return findings("spatch", "--very-quiet", "--no-show-diff", "-D", "report",
                    "--no-includes", "--include-headers", "--cocci-file", patch,
                    *sources)


def coccinelle(paths: list[str]) -> str:
    patches = [*(KERNEL.source() / f"scripts/coccinelle/{name}.cocci"
                 for name in words(PATCHES / "from-linux")),
               *sorted(PATCHES.glob("*.cocci"))]
    with tempfile.TemporaryDirectory() as scratch:
        # With a directory, spatch skips the files that a patch cannot match.
        for path in paths:
            copy = Path(scratch, path.lstrip("/"))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes((TREE / path).read_bytes())
        return "".join(spatch(patch, "--dir", scratch)
                       for patch in patches).replace(f"{scratch}/", "")


def patch_on_sample(patch: Path) -> Case:
    """A patch of ours must report the marked lines of its sample, and no other."""
    sample = PATCHES / f"samples/{patch.stem}.c"
    marked = {number for number, line in enumerate(sample.read_text().splitlines(), 1)
              if line.endswith("/* found */")}
    found = spatch(patch, sample)
    reported = {int(number) for number in re.findall(r"\.c:(\d+):", found)}
    return verdict(f"{patch.name} finds its {len(marked)} planted faults",
                   "" if marked and reported == marked
                   else f"{found}\nexpected lines {sorted(marked)}")


def drivers_of(paths: list[str]) -> list[str]:
    """The drivers that hold the paths; the library is built with any one."""
    names = {Path(path).parts[3] for path in paths} & set(build.DRIVERS)
    return [name for name in build.DRIVERS if name in names] or [build.DRIVERS[0]]


def sparse(paths: list[str]) -> str:
    """Check whole drivers, as the build does; or a lone file as a module."""
    if paths[0].startswith("/"):
        source = Path(paths[0])
        source.with_name("Kbuild").write_text(f"obj-m := {source.stem}.o\n")
        return KERNEL.kbuild(source.parent, *SPARSE)
    with build.exclusive(KERNEL):
        return SPARSE_NOISE.sub("", build.kbuild_drivers(KERNEL, drivers_of(paths), *SPARSE))


def layers_of(drivers: list[str]) -> Case:
    try:
        found = layers.check(KERNEL, drivers)
    except LabError as error:
        found = str(error)
    return verdict(f"layers of {', '.join([layers.LIBRARY, *drivers])}", found)


def layers_on_sample(fault: str) -> Case:
    with tempfile.TemporaryDirectory() as scratch:
        return verdict(f"layers finds {fault}", layers.on_planted(fault, Path(scratch)))


def mypy(paths: list[str]) -> str:
    return findings("mypy", "--strict", "--scripts-are-modules",
                    "--no-error-summary", "--cache-dir", BUILD / "mypy", *paths)


@dataclass(frozen=True)
class Linter:
    name: str
    wants: Callable[[str], bool]
    check: Callable[[list[str]], str]
    # A file with a fault, and what the linter must say of it.
    sample: tuple[str, str, str]

    def report(self, paths: list[str]) -> str:
        try:
            return self.check(paths)
        except LabError as error:
            return str(error)

    def on_files(self, paths: list[str]) -> Case:
        return verdict(f"{self.name} on {len(paths)} files", self.report(paths))

    def on_sample(self) -> Case:
        name, text, expected = self.sample
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, name).write_text(text)
            found = self.report([f"{scratch}/{name}"])
        return verdict(f"{self.name} finds a planted fault",
                       "" if expected in found else f"{found}\nno '{expected}'")


LINTERS = (
    Linter("checkpatch", is_c, checkpatch, ("a.c", "int a=1;\n", "SPACING")),
    Linter("sparse", is_driver, sparse, (
        "a.c", "#include <linux/module.h>\nint f(__le32 x);\n"
        "int f(__le32 x) { return x + 1; }\n", "restricted __le32")),
    Linter("coccinelle", is_driver, coccinelle, (
        "a.c", "void f(int *p) { if (p) kfree(p); }\n", "NULL check")),
    Linter("mypy", is_python, mypy, ("a.py", "def f(x): pass\n", "untyped")),
    Linter("shellcheck", is_shell,
           lambda paths: findings("shellcheck", "-xfgcc", *paths),
           ("a.sh", "#!/bin/sh\nls $1\n", "SC2086")),
    Linter("flake8", is_python,
           lambda paths: findings("flake8", "--max-line-length=100", *paths),
           ("a.py", "import os\n", "F401")),
    Linter("rst", manual.is_source, manual.check_pages, ("index.rst", "a *b\n", "emphasis")),
    Linter("kernel-doc", is_driver, manual.check_comments, manual.PLANTED_WARNING),
    Linter("exports", is_driver, manual.check_exports, manual.PLANTED_EXPORT),
    Linter("licence", needs_licence, licence, ("a.c", "\n", LICENCE)),
)


def verdict(name: str, found: str) -> Case:
    return Case(name, Verdict.FAILED if found else Verdict.PASSED, output=found.splitlines())


def lint(names: list[str]) -> int:
    """Check the files that git knows under the names, or the whole tree."""
    listing = run("git", "-c", "safe.directory=*", "ls-files", "--cached",
                  "--others", "--exclude-standard", "--error-unmatch", "--",
                  *names or ["."], cwd=TREE)
    files = [path for path in listing.splitlines() if (TREE / path).is_file()]
    suite = Suite()
    with ThreadPoolExecutor(CPUS) as pool:
        jobs = [pool.submit(linter.on_files, paths) for linter in LINTERS
                if (paths := [*filter(linter.wants, files)])]
        if sources := [*filter(is_driver, files)]:
            jobs.append(pool.submit(layers_of, drivers_of(sources)))
        if not names:
            jobs += [pool.submit(linter.on_sample) for linter in LINTERS]
        if str(Path(layers.__file__).relative_to(TREE)) in files:
            jobs += [pool.submit(layers_on_sample, fault) for fault in layers.PLANTED]
        jobs += [pool.submit(patch_on_sample, TREE / path)
                 for path in files if path.endswith(".cocci")]
        for job in jobs:
            suite.add(job.result())
    return suite.end()
