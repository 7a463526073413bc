# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The rules of the Broadcom model, each broken once, and what only it does in a fault."""

from collections.abc import Callable

from . import bnxt_driver as hw
from .bnxt_driver import Bnxt
from .case import Case
from .machine import PAGE, expect, wait_for

Step = Callable[[Bnxt], object]

P4, P5, P7 = "bnxt-p4", "bnxt-p5", "bnxt-p7"
VALID, LAST = 1, 2
SEND_CQE, LAST_OF_QP, BAD_KEY_OPERATION = 0, 14, 5


def cq_with_marks(driver: Bnxt, *marks: int) -> None:
    """Make a CQ of two pages, whose table has these marks."""
    table = driver.machine.allocate()
    for index, mark in enumerate(marks):
        driver.machine.put(table + 8 * index, "Q", driver.machine.allocate() | mark)
    driver.create_cq(table, levels=1, entries=2 * PAGE // hw.CQE_BYTES)


def raise_cq_event(driver: Bnxt) -> None:
    driver.doorbell(hw.DB_CQ_ENABLE, driver.cq)
    driver.doorbell(hw.DB_CQ_ARM, driver.cq)
    driver.exchange()


def connect_without_attributes(driver: Bnxt) -> None:
    qp = driver.create_qp(driver.cq)
    driver.modify(qp, hw.INIT)
    driver.modify(qp, hw.RTR, hw.SET_STATE)


def skip_states(driver: Bnxt) -> None:
    driver.modify(driver.create_qp(driver.cq), hw.RTS)


def receive_early(driver: Bnxt) -> None:
    qp = driver.create_qp(driver.cq)
    driver.modify(qp, hw.INIT)
    driver.receive(qp)


def with_option(option: str, value: int) -> Step:
    return lambda driver: driver.request(f"set {option} {value}")


def empty(driver: Bnxt) -> None:
    driver.destroy_qp()
    driver.destroy_cq()


# The chip, the text of each violation, and what the driver does to earn it.
MISTAKES: list[tuple[str, str, list[Step]]] = [
    (P5, "leak when RoCE stops", [Bnxt.unload]),
    (P5, "freeing a CQ that is in use", [Bnxt.destroy_cq]),
    (P5, "freeing a notification ring that is in use", [Bnxt.leave]),
    (P5, "freed while RoCE was running", [empty, Bnxt.leave]),
    (P5, "started twice", [Bnxt.start_roce]),
    (P5, "before the start", [empty, Bnxt.stop, Bnxt.create_cq]),
    (P5, "unknown command", [lambda d: d.command(0x7f)]),
    (P5, "is too short", [lambda d: d.command(hw.NEW_QP)]),
    (P5, "a GID was added twice", [Bnxt.add_gid]),
    (P5, "is given another address or VLAN",
     [lambda d: d.command(hw.CHANGE_GID, "26xH4x", d.gid)]),
    (P5, "freeing names qp", [Bnxt.destroy_qp, Bnxt.destroy_qp]),
    (P5, "a doorbell names qp", [Bnxt.destroy_qp, Bnxt.send]),
    (P5, "two rings on vector 1", [lambda d: d.new_ring(d.machine.allocate(), 2, vector=1)]),
    (P5, "to register 0x800", [lambda d: d.machine.write(0x800, 1)]),
    (P5, "malformed doorbell", [lambda d: d.doorbell(hw.DB_SQ, d.qp, extra=1 << 30)]),
    (P5, "2 pages, but no table", [lambda d: d.create_cq(d.machine.allocate(2), entries=256)]),
    (P5, "is not valid", [lambda d: cq_with_marks(d, VALID, 0)]),
    (P5, "the table ends at 1", [lambda d: cq_with_marks(d, VALID | LAST, VALID)]),
    (P5, "next-to-last page is not marked", [lambda d: cq_with_marks(d, VALID, VALID | LAST)]),
    (P5, "from state 0 to 3", [skip_states]),
    (P5, "lacks attributes", [connect_without_attributes]),
    (P5, "a receive doorbell before RTR", [receive_early]),
    (P5, "a CQ of 8 entries", [with_option("cq_depth", 4), Bnxt.create_cq]),
    (P5, "an RQ of 8 entries", [with_option("qp_depth", 4), lambda d: d.create_qp(d.cq)]),
    (P5, "is unknown", [lambda d: d.send(op=0x7f)]),
    (P5, "a length that is not its SGEs'", [lambda d: d.send(length=3)]),
    (P5, "which is not mapped", [lambda d: d.machine.unmap(d.inbox), Bnxt.exchange]),
    (P5, "RQ doorbell: index 0", [Bnxt.receive] * hw.DEPTH),
    (P5, "entries overflowed", [lambda d: d.request("event 0x38 0xc1 9")] * hw.RING_UNITS),
    (P5, "ring 2 of 2 entries overflowed", [raise_cq_event] * (hw.NQ_ENTRIES + 1)),
    (P5, "kernel CQ 2 of 8 entries overflowed", [Bnxt.exchange] * (hw.CQ_ENTRIES + 1)),
    (P5, "the command ring of 256 units overruns",
     [lambda d: d.request("fault pause"), *[Bnxt.ping] * (hw.RING_UNITS + 1)]),
    (P4, "its table entry says", [lambda d: d.send(packets=2)]),
    (P5, "its table entry says", [lambda d: d.send(packets=2)]),
    (P7, "its table entry says", [lambda d: d.send(packets=2)]),
    (P4, "lacks the fence", [lambda d: d.invalidate(hw.BUS_KEY, flags=0)]),
    (P7, "epoch 1", [lambda d: d.doorbell(hw.DB_RQ, d.qp, 1, extra=1 << 24)]),
    (P7, "does not echo toggle 1", [raise_cq_event] * 2),
]


def stop_qp_through_its_ring(driver: Bnxt) -> None:
    driver.request("fault stuck")
    driver.receive()
    driver.invalidate(hw.BUS_KEY)
    expect(driver.completions(), [(SEND_CQE, BAD_KEY_OPERATION), (LAST_OF_QP, 0)])
    driver.request("peer start")
    expect(driver.counter("peer.messages"), 0)


def hwrm_outlives_commands(driver: Bnxt) -> None:
    for vector, fault in enumerate(["slow 60000", "pause", "stuck"], start=2):
        driver.request(f"fault {fault}")
        driver.ping()
        expect(driver.new_ring(driver.machine.allocate(), 2, vector), vector + 1)


def restart_in_a_pause(driver: Bnxt, how: str) -> None:
    before = driver.answered()
    driver.request("fault pause")
    driver.ping()
    driver.request(f"firmware {how}")
    driver.hwrm(hw.DRIVER_LEAVES)
    driver.start()
    expect(driver.answered(), before)


def overtake(driver: Bnxt, late: Step, meanwhile: Step) -> None:
    first = driver.cookie
    driver.request("fault delay 1 1000")
    late(driver)
    meanwhile(driver)
    wait_for(lambda: first in driver.answered())


def lose_a_transition(driver: Bnxt) -> None:
    qp = driver.create_qp(driver.cq)
    driver.request("fault drop 1")
    driver.modify(qp, hw.INIT)
    driver.modify(qp, hw.RTR)


def lose_the_stop(driver: Bnxt) -> None:
    driver.request("fault fail 1")
    driver.command(hw.STOP)


def keep_gid_for_struck_qp(driver: Bnxt) -> None:
    driver.request("fault fail 1")
    driver.destroy_qp()
    driver.command(hw.STOP)


def on_p5(name: str, steps: list[Step], violation: str = "") -> Case[Bnxt]:
    return Case(name, P5, Bnxt, steps, violation)


CASES = [
    *(Case(f"reports '{text}'", chip, Bnxt, steps, text) for chip, text, steps in MISTAKES),
    *(Case("stops a QP that invalidates the reserved key", chip, Bnxt, [stop_qp_through_its_ring])
      for chip in (P4, P5, P7)),
    on_p5("answers HWRM while commands wait", [hwrm_outlives_commands]),
    on_p5("lets Linux's driver ring early", [with_option("lax_early_receives", 1), receive_early]),
    on_p5("ends a pause at a crash", [lambda d: restart_in_a_pause(d, "crash")]),
    on_p5("ends a pause at a restart", [lambda d: restart_in_a_pause(d, "restart")]),
    on_p5("excuses an overtaken destroy that comes second",
          [lambda d: overtake(d, Bnxt.destroy_qp, Bnxt.destroy_qp)]),
    on_p5("excuses the object of an overtaken create",
          [empty, lambda d: overtake(d, Bnxt.create_cq, Bnxt.ping), Bnxt.unload]),
    on_p5("does not excuse its neighbour",
          [Bnxt.destroy_qp, lambda d: overtake(d, Bnxt.create_cq, Bnxt.ping), Bnxt.stop],
          "1 of kind cq, such as id 2"),
    on_p5("excuses a struck QP's transition", [lose_a_transition]),
    on_p5("does not excuse its neighbour's", [lose_a_transition, skip_states], "from state 0 to 3"),
    on_p5("excuses the GID of a struck QP", [keep_gid_for_struck_qp]),
    on_p5("does not excuse another GID", [lambda d: d.add_gid(bytes(16)), keep_gid_for_struck_qp],
          "1 of kind gid, such as id 4"),
    on_p5("excuses leaving after a struck stop",
          [empty, Bnxt.destroy_gid, lose_the_stop, Bnxt.leave]),
    on_p5("excuses no object for a struck stop", [empty, lose_the_stop, Bnxt.leave],
          "1 of kind gid"),
]
