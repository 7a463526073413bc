# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What the cases that suit both adapters ask of a driver."""

from abc import ABC, abstractmethod

from .machine import Machine, expect

MESSAGE = b"over the loopback"
RECEIVE_BYTES = 512
GID = bytes.fromhex("fe800000000000000000000000000001")
GSI_QPN, GSI_QKEY = 1, 0x80010000


class Driver(ABC):
    """Brings an adapter up with one CQ and one QP, which is connected to itself.

    A driver waits for nothing, and checks nothing that it is not asked to.
    """

    cq: int
    qp: int

    def __init__(self, machine: Machine, adapter: str) -> None:
        self.machine = machine
        self.adapter = adapter
        self.request = machine.request
        self.counter = machine.counter
        self.outbox = machine.allocate()
        self.inbox = machine.allocate()
        machine.put(self.outbox, "64s", MESSAGE)
        self.start()

    @abstractmethod
    def start(self) -> None:
        """Give the adapter its rings, and make the first objects."""

    @abstractmethod
    def ping(self) -> None:
        """Send a command that names no object."""

    @abstractmethod
    def answered(self) -> list[int]:
        """The commands that have a reply, numbered from 0, in the order of the replies."""

    @abstractmethod
    def qp_events(self) -> list[int]:
        """The QPs that error events have named."""

    @abstractmethod
    def create_cq(self) -> int:
        """Make a further CQ."""

    @abstractmethod
    def create_qp(self, cq: int) -> int:
        """Make a further QP, and leave it unconnected."""

    @abstractmethod
    def create_gsi(self, receives: int) -> None:
        """Make QP 1, ready to receive."""

    @abstractmethod
    def destroy_cq(self, cq: int | None = None) -> None:
        """Without an id, the first CQ is meant."""

    @abstractmethod
    def destroy_qp(self, qp: int | None = None) -> None:
        """Without an id, the first QP is meant."""

    @abstractmethod
    def receive(self) -> None:
        """Post the inbox to the first QP."""

    @abstractmethod
    def send(self) -> None:
        """Post the outbox to the first QP."""

    @abstractmethod
    def expose_inbox(self) -> None:
        """Let the peer write to the inbox, through a fast registration."""

    @abstractmethod
    def stop(self) -> None:
        """Send the commands that end an unload."""

    @abstractmethod
    def leave(self) -> None:
        """Take the rings away, without a command."""

    def unload(self) -> None:
        self.stop()
        self.leave()

    def exchange(self) -> None:
        self.receive()
        self.send()

    def read_inbox(self) -> bytes:
        return self.machine.memory[self.inbox:self.inbox + len(MESSAGE)]

    def expect_message(self) -> None:
        expect(self.read_inbox(), MESSAGE)
