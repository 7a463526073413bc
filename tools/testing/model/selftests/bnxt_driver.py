# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A careless driver for Broadcom's adapters, with the little of bnxt_en that it needs."""

import struct
from dataclasses import dataclass

from .driver import GID, GSI_QKEY, GSI_QPN, MESSAGE, RECEIVE_BYTES, Driver
from .machine import PAGE, Machine

HWRM_GO, MAILBOX, MAILBOX_GO, DOORBELL_BAR = 0x100, 0x600, 0x700, 2
RESET_FUNCTION, DRIVER_LEAVES, NEW_RING, FREE_RING, NEW_STATS = 0x11, 0x1a, 0x50, 0x51, 0xb0
NEW_QP, FREE_QP, CHANGE_QP, NEW_CQ, FREE_CQ, NEW_KEY = 0x01, 0x02, 0x03, 0x09, 0x0a, 0x0d
NEW_GID, FREE_GID, NEW_RAW_QP1, START, STOP, SHOW_VERSION = 0x11, 0x12, 0x13, 0x80, 0x81, 0x8b
CHANGE_GID = 0x17
QP_ERROR_EVENT = 0xc0
RAW_QP1, RC, GSI = 1, 2, 7
INIT, RTR, RTS = 1, 2, 3
SEND, INVALIDATE, REGISTER, RECEIVE = 0x00, 0x0c, 0x0d, 0x80
FENCE = 4
DB_SQ, DB_RQ, DB_CQ_ARM, DB_CQ_ENABLE = 0, 1, 6, 7
UNIT, RING_UNITS, NQ_ENTRIES, CQ_ENTRIES, CQE_BYTES = 16, 256, 2, 8, 32
DEPTH, WQE_BYTES, SGES = 8, 128, 6
REPORT_UNITS = 16
BUS_KEY, PD = 0xffffffff, 1
# The attributes from the state to the number of incoming reads, and the peer.
ALL_ATTRIBUTES = 0x041ff7fd
SET_STATE = 1


@dataclass
class Qp:
    """A QP's rings, and how many entries and messages they have been given."""

    sq: int
    rq: int
    sends: int = 0
    receives: int = 0
    messages: int = 0


class Bnxt(Driver):
    """It acknowledges no reply, event or completion, so that the rings can be filled."""

    producer: int
    reply_ring: int
    stats: int

    def __init__(self, machine: Machine, adapter: str, destination: bytes = b"") -> None:
        """QPs send to the MAC address given as the destination, or else to the port's own."""
        self.destination = destination or machine.mac
        super().__init__(machine, adapter)

    def write_words(self, offset: int, data: bytes) -> None:
        for number, (word,) in enumerate(struct.iter_unpack("<I", data)):
            self.machine.write(offset + 4 * number, word)

    def hwrm(self, op: int, layout: str = "", *values: int, target: int = 0) -> int:
        """Send a request, and return the id in its answer."""
        request, answer = self.hwrm_page, self.hwrm_page + PAGE // 2
        self.machine.put(request, "128x")
        self.machine.put(request, f"4HQ{layout}", op, 0xffff, 0, target, answer, *values)
        self.write_words(0, struct.pack("<4HQ", op, 0x4321, 0, 128, request))
        self.machine.write(HWRM_GO, 1)
        return self.machine.get(answer + 8, 2)

    def new_ring(self, root: int, entries: int, vector: int) -> int:
        return self.hwrm(NEW_RING, "4xB3xQ8xIH30xB", self.ring_type, root, entries, vector, 2)

    def free_ring(self, ring: int) -> None:
        self.hwrm(FREE_RING, "BxH", self.ring_type, ring)

    def ring_entries(self) -> list[tuple[int, int, int]]:
        """The opcode, cookie and id of each entry of the reply ring."""
        ring = self.machine.memory[self.replies:self.replies + PAGE]
        return [(op, cookie, number)
                for cookie, number, phase, op in struct.iter_unpack("<2xHIBB6x", ring) if phase]

    def command(self, op: int, layout: str = "", *values: int | bytes, flags: int = 0,
                report: int = 0) -> int:
        """Send a command, and return the id in the newest reply."""
        body = struct.pack(f"<{layout}", *values)
        units = 1 + (len(body) + UNIT - 1) // UNIT
        data = struct.pack("<BBHHBxQ", op, units, flags, self.cookie, REPORT_UNITS if report else 0,
                           report) + body
        first = 0 if self.cookie else 1 << 31
        self.cookie += 1
        for offset in range(0, units * UNIT, UNIT):
            self.machine.put(self.commands + self.producer * UNIT, "16s", data[offset:])
            self.producer = (self.producer + 1) % RING_UNITS
        self.write_words(MAILBOX, struct.pack("<QHHI", self.commands, RING_UNITS << 2,
                                              self.reply_ring, first | self.producer))
        self.machine.write(MAILBOX_GO, 1)
        return self.ring_entries()[-1][2]

    def doorbell(self, kind: int, target: int, index: int = 0, extra: int = 0) -> None:
        value = kind << 60 | 1 << 58 | target << 32 | extra | index
        self.machine.write(0x8000 if self.is_p4 else 0x10000, value, 8, DOORBELL_BAR)

    def produce(self, kind: int, qp: int, count: int) -> None:
        epoch = count // DEPTH % 2 if self.is_p7 else 0
        self.doorbell(kind, qp, count % DEPTH, epoch << 24)

    def start_roce(self) -> None:
        roots = [0] * 6
        scheduler_levels = 0
        if self.is_p4:
            roots = [self.machine.allocate() for _ in roots]
            scheduler_levels = 1
            for entry in (0, 8):
                self.machine.put(roots[4] + 8 * entry, "Q", self.machine.allocate() | 1)
        self.command(START, "4xB3x6Q4I20xI", scheduler_levels, *roots, 8, 8, 8, 8, self.stats,
                     flags=2 if self.is_p7 else 0)

    def start(self) -> None:
        allocate = self.machine.allocate
        self.is_p4 = self.adapter == "bnxt-p4"
        self.is_p7 = self.adapter == "bnxt-p7"
        self.ring_type = 3 if self.is_p4 else 5
        self.hwrm_page, self.commands, self.replies = allocate(), allocate(), allocate()
        self.cookie = 0
        self.producer = 0
        self.cqs: dict[int, int] = {}
        self.qps: dict[int, Qp] = {}

        self.hwrm(RESET_FUNCTION)
        self.reply_ring = self.new_ring(self.replies, RING_UNITS, vector=0)
        self.nq = self.new_ring(allocate(), NQ_ENTRIES, vector=1)
        self.stats = self.hwrm(NEW_STATS, "Q4xBxH", allocate(), 1, 256)
        self.start_roce()
        self.gid = self.add_gid()
        self.cq = self.create_cq()
        self.qp = self.create_qp(self.cq)
        for state in (INIT, RTR, RTS):
            self.modify(self.qp, state)

    def ping(self) -> None:
        self.command(SHOW_VERSION)

    def answered(self) -> list[int]:
        return [cookie for op, cookie, _ in self.ring_entries() if op < QP_ERROR_EVENT]

    def qp_events(self) -> list[int]:
        return [qp for op, _, qp in self.ring_entries() if op == QP_ERROR_EVENT]

    def completions(self) -> list[tuple[int, int]]:
        """The type and status of each entry of the first CQ."""
        start = self.cqs[self.cq]
        ring = self.machine.memory[start:start + CQ_ENTRIES * CQE_BYTES]
        return [(kind >> 1, status)
                for kind, status in struct.iter_unpack("<24xBB6x", ring) if kind & 1]

    def add_gid(self, gid: bytes = GID) -> int:
        swapped_mac = bytes(self.machine.mac[index ^ 1] for index in range(6))
        return self.command(NEW_GID, "16s6s10x", gid[::-1], swapped_mac)

    def create_cq(self, root: int = 0, levels: int = 0, entries: int = CQ_ENTRIES) -> int:
        root = root or self.machine.allocate()
        cq = self.command(NEW_CQ, "8x4IQ", levels, self.nq, 0, entries, root)
        self.cqs[cq] = root
        return cq

    def create_qp(self, cq: int, kind: int = RC) -> int:
        may_register = 8
        rings = Qp(self.machine.allocate(), self.machine.allocate())
        reads = self.machine.allocate()
        qp = self.command(NEW_RAW_QP1 if kind == RAW_QP1 else NEW_QP, "8xIB3x3I2H4I4Q",
                          may_register, kind, 0, DEPTH, DEPTH, SGES, SGES, cq, cq, 0, PD, rings.sq,
                          rings.rq, reads, reads)
        self.qps[qp] = rings
        return qp

    def modify(self, qp: int, state: int, mask: int = ALL_ATTRIBUTES) -> None:
        ipv6, all_rights, for_ever = 3 << 6, 0xf, 7
        self.command(CHANGE_QP, "2I2B2xI16s4xH2x6s4xB9x2B18xI12x", mask, qp, ipv6 | state,
                     all_rights, GSI_QKEY, GID, self.gid, self.destination, for_ever, 2, 4, qp)

    def create_gsi(self, receives: int) -> None:
        self.create_qp(self.cq, RAW_QP1 if self.is_p4 else GSI)
        self.modify(GSI_QPN, INIT)
        self.modify(GSI_QPN, RTR)
        for _ in range(receives):
            self.receive(GSI_QPN)

    def destroy_cq(self, cq: int | None = None) -> None:
        self.command(FREE_CQ, "I", cq or self.cq)

    def destroy_qp(self, qp: int | None = None) -> None:
        self.command(FREE_QP, "I", qp or self.qp)

    def destroy_gid(self, gid: int = 0) -> None:
        self.command(FREE_GID, "I", gid or self.gid)

    def receive(self, qp: int = 0) -> None:
        qp = qp or self.qp
        rings = self.qps[qp]
        address = rings.rq + rings.receives % DEPTH * WQE_BYTES
        rings.receives += 1
        self.machine.put(address, "BxB29xQ2I", RECEIVE, 3, self.inbox, BUS_KEY, RECEIVE_BYTES)
        self.produce(DB_RQ, qp, rings.receives)

    def fill_table(self, rings: Qp, packets: int) -> None:
        """Write the next WQE's entry for retransmission. A message takes one PSN."""
        table = rings.sq + DEPTH * WQE_BYTES
        index, first = rings.sends % DEPTH, rings.messages
        if self.is_p4:
            self.machine.put(table + index * 8, "2I", first, first + packets)
        elif not self.is_p7:
            self.machine.put(table + index * 16, "2IH", first, first + packets, index)
        elif packets:
            entry = index << 48 | (first + packets) << 24 | first
            self.machine.put(table + first % DEPTH * 8, "Q", entry)
        rings.messages += packets

    def post(self, packets: int, layout: str, *values: int) -> None:
        rings = self.qps[self.qp]
        self.machine.put(rings.sq + rings.sends % DEPTH * WQE_BYTES, layout, *values)
        self.fill_table(rings, packets)
        rings.sends += 1
        self.produce(DB_SQ, self.qp, rings.sends)

    def send(self, op: int = SEND, length: int = len(MESSAGE), packets: int = 1) -> None:
        self.post(packets, "BxB5xI20xQ2I", op, 3, length, self.outbox, BUS_KEY, len(MESSAGE))

    def invalidate(self, key: int, flags: int = FENCE) -> None:
        self.post(0, "BB2xI", INVALIDATE, flags, key)

    def expose_inbox(self) -> None:
        physical, tag_is_ours, may_write = 1, 0x20, 0x05
        self.key = self.command(NEW_KEY, "8xBB2xI", physical, tag_is_ours, PD)
        self.post(0, "3BxI3Q", REGISTER, FENCE, may_write, self.key, PAGE, self.inbox, 0)

    def stop(self) -> None:
        self.destroy_gid()
        self.command(STOP)

    def leave(self) -> None:
        self.free_ring(self.nq)
        self.free_ring(self.reply_ring)
