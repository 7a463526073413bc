# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Prepare a boot's directory, and start and stop its processes."""

import fcntl
import os
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

import build
import exceptions
import inputs
import plugin
import providers
import qemu
import secureboot
from boot import MODELLED, Boot
from common import (BUILD, CACHE, CPUS, TESTING, TREE, LabError, Word, locked,
                    run, step)
from kernel import copy_lists
from kernels import kernel_named

Process = subprocess.Popen[bytes]

# A host test of the plan finds in this variable the lock of the slot that it was lent.
LENT_SLOT = "LAB_SLOT"
slots = CPUS + 1
FIRST_SERIAL = 0x020000fffe000000
# These options relax the rules of the models that other people's drivers break.
LAX_RULES = {"erdma": ["lax_dead_cq", "lax_cq_record", "lax_eq_count"],
             "bnxt_re": ["lax_psn_table", "lax_early_receives"]}


def install_modules(boot: Boot, directory: Path, test_modules: bool) -> None:
    """Make the guest's /lib/modules, with no driver but the chosen one."""
    kernel = kernel_named(boot.kernel)
    ours = [name for name in boot.modules
            if boot.driver == "ours" and name in build.DRIVERS]
    if boot.vendor:
        modules = boot.vendor.modules
        boot.vendor.copy_extras(directory)
    else:
        modules = [kernel.reference_driver(name) for name in boot.modules
                   if name not in (*ours, "rdma_rxe")]
    out = directory / "lib/modules" / kernel.release
    (out / "updates").mkdir(parents=True)
    (out / "kernel").symlink_to(kernel.modules() / "kernel")
    copy_lists(kernel.installed, out)
    for module in modules:
        build.strip(kernel, module, out / "updates")
    if ours:
        build.copy_stripped(kernel, "+".join(ours), lambda: build.drivers(kernel, ours), [],
                            out / "updates")
    if test_modules:
        build.copy_stripped(kernel, "kmod", lambda: build.test_modules(kernel), [build.KMOD],
                            out / "updates")
    run("depmod", "-b", directory, kernel.release)


def write_job(boot: Boot, directory: Path, scripts: list[Path]) -> None:
    """Tell the guest's init what to do; without scripts, to give a prompt."""
    kernel = kernel_named(boot.kernel)
    series = ".".join(kernel.release.split(".")[:2])
    path = [TESTING / "guest/bin",
            *(build.programs_dir(name, kernel.arch) for name in ("verbs", "unit", "bench", "apps")),
            "/usr/sbin", "/usr/bin"]
    variables = [f"PATH={':'.join(map(str, path))}", f"KERNEL={series}",
                 f"DEBUG_KERNEL={'1' * boot.debug}", f"SLOT={'1' * boot.slot}",
                 f"ADAPTERS={' '.join(boot.adapters)}", f"DRIVER={boot.driver_kind}",
                 f"HOST={boot.host or ''}", f"LOAD={'1' * boot.load}",
                 f"UDEV={'1' * boot.udev}", f"FUNCTION={boot.function}", f"PORTS={boot.ports}",
                 f"PROVIDERS={'ours' if boot.providers else 'stock'}",
                 f"INTERACTIVE={'' if scripts else 1}", *boot.env]
    seen = [script if script.is_relative_to(TREE) else
            "/lab" / Path(shutil.copy(script, directory)).relative_to(directory)
            for script in scripts]
    for adapter in boot.adapters:
        (directory / f"{adapter}.expected").write_text(
            exceptions.expected_failures(boot, adapter))
    (directory / "job").write_text(
        f"export {shlex.join(variables)}\n"
        f"SCRIPTS=({shlex.join(map(str, seen))})\n")


def make_room_for(guests: int) -> None:
    """Let this process use more slots, because it watches the host's load itself."""
    global slots
    slots = max(slots, guests)


@contextmanager
def slot() -> Iterator[None]:
    """Wait for room: more guests than CPUs only make each other time out."""
    if lent := os.environ.get(LENT_SLOT):
        with locked(Path(lent)):
            yield
        return
    directory = CACHE / "slots"
    directory.mkdir(exist_ok=True)

    def take(number: int) -> bool:
        try:
            fcntl.flock(files[number], fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    with ExitStack() as stack:
        files = [stack.enter_context((directory / str(number)).open("w"))
                 for number in range(slots)]
        # Only the head of the queue looks, so that no newcomer overtakes it.
        with (step("waiting for another guest to finish"),
              (directory / "queue").open("w") as queue):
            fcntl.flock(queue, fcntl.LOCK_EX)
            while not any(map(take, range(len(files)))):
                time.sleep(0.2)
        yield


@contextmanager
def child(command: list[Word], directory: Path, log: str,
          stdio: int | None) -> Iterator[Process]:
    """A process that outlives neither this block nor the lab."""
    with (directory / log).open("a") as file, subprocess.Popen(
            ["setpriv", "--pdeathsig", "KILL", *command], cwd=directory,
            stdin=stdio, stdout=stdio, stderr=file, bufsize=0) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def server(name: str, command: list[Word], directory: Path, log: str,
           sockets: Sequence[str]) -> Iterator[Process]:
    """A child that is ready once it has made its sockets."""
    with child(command, directory, log, subprocess.DEVNULL) as process:
        deadline = time.monotonic() + 30
        while not all((directory / socket).exists() for socket in sockets):
            if process.poll() is not None or time.monotonic() > deadline:
                raise LabError(f"{name} did not start:\n" + (directory / log).read_text())
            time.sleep(0.02)
        yield process


def model(boot: Boot, number: int, port: int, directory: Path) -> AbstractContextManager[Process]:
    name = boot.adapters[number - 1]
    stem = boot.functions(name)[port]
    sockets = (f"{stem}.pci", f"{stem}.control")
    command: list[Word] = [
        BUILD / "model/hca-model", "--adapter", name, "--socket", sockets[0],
        "--control", sockets[1], "--mac", qemu.mac(boot.host or number, port)]
    if boot.link:
        command += ["--wire", f"{boot.link}.wire{port}"]
    if boot.ports > 1:
        command += ["--sibling", f"{name}.sibling",
                    "--set", f"serial={FIRST_SERIAL + (boot.host or number)}"]
    if name.startswith("bnxt"):
        command += ["--set", f"host_page_size={kernel_named(boot.kernel).page_size}"]
    if boot.driver != "ours":
        for rule in LAX_RULES[MODELLED[name]]:
            command += ["--set", f"{rule}=1"]
    for setting in boot.model_settings:
        command += ["--set", setting]
    if boot.trace:
        command += ["--trace", f"{stem}.trace"]
    return server(f"the model of {stem}", command, directory, "model.log", sockets)


def file_server(tag: str, path: Path, directory: Path) -> AbstractContextManager[Process]:
    """virtiofs, unlike 9p, is served from outside QEMU."""
    command: list[Word] = [
        "/usr/libexec/virtiofsd", "--sandbox=none", "--seccomp=none", "--log-level=warn",
        f"--socket-path={tag}.fs", f"--shared-dir={path}",
        *([] if tag == qemu.WRITABLE_SHARE else ["--readonly", "--cache=always"])]
    return server("virtiofsd", command, directory, "virtiofsd.log", [f"{tag}.fs"])


@contextmanager
def started(boot: Boot, scripts: list[Path]) -> Iterator[tuple[Path, Process, list[Process]]]:
    """Build and boot; give the directory of the logs, QEMU and the models."""
    if obstacle := boot.obstacle():
        raise LabError(obstacle)
    kernel = kernel_named(boot.kernel)
    (BUILD / "run").mkdir(parents=True, exist_ok=True)
    directory = Path(tempfile.mkdtemp(
        dir=BUILD / "run", prefix=f"{kernel.series}-{boot.adapters[0]}-"))
    numbers = [number for number, name in enumerate(boot.adapters, 1)
               if name in MODELLED]
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, directory / "lib", ignore_errors=True)
        text = "".join(map(Path.read_text, scripts)) if scripts else None
        # A program may also be named by a script that one of these reads.
        reached = inputs.follow(TREE, map(str, scripts))[1] if scripts else None
        for name in build.programs_in(reached) + ["model"] * bool(numbers):
            build.programs(name, kernel.arch)
        if boot.driver != "none":
            install_modules(boot, directory, build.named_in(text, "kmod"))
        if boot.plugin:
            plugin.build()
        if boot.secure_boot:
            secureboot.prepare(kernel, directory)
        if boot.providers:
            providers.copy(boot.rdma_core, directory)
        if boot.prepare:
            run("env", f"KERNEL={boot.kernel}", f"OUT={directory}", "bash",
                "-c", boot.prepare, title=boot.prepare)
        write_job(boot, directory, scripts)
        command: list[Word] = [*qemu.command(boot, not scripts)]
        # Whoever joins two guests has taken one slot for both.
        if not boot.link:
            stack.enter_context(slot())
        if kernel.share_type == "virtiofs":
            for tag, path in qemu.shared_directories(kernel).items():
                stack.enter_context(file_server(tag, path, directory))
        models = [stack.enter_context(model(boot, number, port, directory))
                  for number in numbers for port in range(boot.ports)]
        yield directory, stack.enter_context(child(
            command, directory, "qemu.log",
            subprocess.PIPE if scripts else None)), models
