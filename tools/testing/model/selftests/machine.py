# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Play QEMU: start a model, and give it memory, register writes and requests."""

import mmap
import os
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

PAGE = 4096
MEMORY = 1 << 20
MAC = bytes.fromhex("020000000001")
DMA_MAP, DMA_UNMAP, REGION_WRITE, DEVICE_RESET = 2, 3, 10, 13
CONFIG_SPACE, PCI_COMMAND, MEMORY_AND_MASTER = 7, 4, 6
PATIENCE = 30


class Failure(Exception):
    """The model did not do what a case expects."""


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise Failure(f"found {found!r} in the place of {wanted!r}")


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise Failure(f"nothing happened in {PATIENCE} s")
        time.sleep(0.005)


def connect(link: socket.socket, path: Path) -> None:
    link.settimeout(PATIENCE)
    wait_for(lambda: not link.connect_ex(str(path)))


class Machine:
    """The model has handled each access by the time that its method returns."""

    def __init__(self, bus: socket.socket, control: socket.socket, mac: bytes) -> None:
        self.mac = mac
        self.bus = bus
        self.control = control.makefile("rw")
        self.next_page = PAGE
        fd = os.memfd_create("guest")
        os.ftruncate(fd, MEMORY)
        self.memory = mmap.mmap(fd, MEMORY)
        self.call(DMA_MAP, struct.pack("<IIQQQ", 32, 3, 0, 0, MEMORY), [fd])
        os.close(fd)
        self.enable()

    def call(self, number: int, body: bytes, fds: list[int]) -> None:
        header = struct.pack("<HHIII", 0, number, 16 + len(body), 0, 0)
        socket.send_fds(self.bus, [header + body], fds)
        self.bus.recv(4096)

    def write(self, offset: int, value: int, size: int = 4, region: int = 0) -> None:
        access = struct.pack("<QII", offset, region, size)
        self.call(REGION_WRITE, access + value.to_bytes(size, "little"), [])

    def enable(self) -> None:
        self.write(PCI_COMMAND, MEMORY_AND_MASTER, 2, CONFIG_SPACE)

    def reset(self) -> None:
        self.call(DEVICE_RESET, b"", [])
        self.enable()

    def unmap(self, address: int) -> None:
        self.call(DMA_UNMAP, struct.pack("<IIQQ", 24, 0, address, PAGE), [])

    def allocate(self, pages: int = 1) -> int:
        address = self.next_page
        self.next_page += pages * PAGE
        return address

    def put(self, address: int, layout: str, *values: int | bytes) -> None:
        struct.pack_into(f"<{layout}", self.memory, address, *values)

    def get(self, address: int, size: int) -> int:
        return int.from_bytes(self.memory[address:address + size], "little")

    def request(self, words: str) -> list[str]:
        print(words, file=self.control, flush=True)
        answer: list[str] = []
        while (line := self.control.readline().strip()) != "ok":
            if not line or line.startswith("error"):
                raise Failure(f"{words}: {line}")
            answer.append(line)
        return answer

    def counter(self, name: str) -> int:
        return int(self.request(f"get {name}")[0])


@contextmanager
def running(program: Path, adapter: str, log: Path, *arguments: str,
            mac: bytes = MAC) -> Iterator[Machine]:
    command = [str(program), f"--adapter={adapter}", "--socket=pci", "--control=control",
               f"--mac={mac.hex(':')}", *arguments]
    with (tempfile.TemporaryDirectory() as directory,
          log.open("a") as output,
          socket.socket(socket.AF_UNIX) as bus,
          socket.socket(socket.AF_UNIX) as control,
          subprocess.Popen(command, cwd=directory, stderr=output) as model):
        try:
            connect(bus, Path(directory, "pci"))
            connect(control, Path(directory, "control"))
            yield Machine(bus, control, mac)
        finally:
            model.terminate()
