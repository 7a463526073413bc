# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What the faults, the peer and the poison do on both adapters."""

import time
from collections.abc import Callable

from .bnxt_driver import Bnxt
from .case import Case
from .driver import GSI_QPN, MESSAGE, Driver
from .erdma_driver import Erdma
from .machine import expect, wait_for

Step = Callable[[Driver], object]

POISON = b"\xdb" * 64
FROM_PEER = b"\x5a" * len(MESSAGE)
POISONED = "DMA into a request that was reported complete"
SLOW_MS = 50


def accepts_a_correct_driver(driver: Driver) -> None:
    driver.exchange()
    driver.expect_message()
    driver.destroy_qp()
    driver.destroy_cq()
    driver.unload()


def ping_under(driver: Driver, fault: str) -> int:
    """Send three commands that the fault keeps unanswered; return how many came before."""
    before = len(driver.answered())
    driver.request(f"fault {fault}")
    for _ in range(3):
        driver.ping()
    expect(len(driver.answered()), before)
    expect(driver.counter("faults"), 3)
    return before


def holds_commands_but_not_data_in_a_pause(driver: Driver) -> None:
    before = ping_under(driver, "pause")
    driver.exchange()
    driver.expect_message()
    driver.request("fault clear")
    expect(driver.answered(), list(range(before + 3)))


def runs_slow_commands_one_by_one(driver: Driver) -> None:
    in_order = list(range(len(driver.answered()) + 3))
    driver.request(f"fault slow {SLOW_MS}")
    start = time.monotonic()
    for _ in range(3):
        driver.ping()
    wait_for(lambda: driver.answered() == in_order)
    expect(time.monotonic() - start >= 3 * SLOW_MS / 1000, True)


def catches_up_when_no_longer_slow(driver: Driver) -> None:
    before = ping_under(driver, "slow 60000")
    driver.request("fault clear")
    expect(driver.answered(), list(range(before + 3)))


def drops_commands_but_not_data_when_stuck(driver: Driver) -> None:
    before = ping_under(driver, "stuck")
    driver.exchange()
    driver.expect_message()
    driver.request(f"event qp {driver.qp}")
    expect(driver.qp_events(), [driver.qp])
    driver.request("fault clear")
    driver.ping()
    expect(driver.answered()[before:], [before + 3])


def reset_under(driver: Driver, fault: str) -> None:
    before = ping_under(driver, fault)
    driver.machine.reset()
    expect(len(driver.answered()), before)
    driver.start()
    expect(driver.answered(), list(range(before)))


def ends_a_pause_at_a_reset(driver: Driver) -> None:
    reset_under(driver, "pause")


def comes_unstuck_at_a_reset(driver: Driver) -> None:
    reset_under(driver, "stuck")


def stops_the_qp_that_an_event_names(driver: Driver) -> None:
    driver.receive()
    driver.request(f"event qp {driver.qp}")
    driver.request("peer start")
    expect(driver.qp_events(), [driver.qp])
    expect(driver.counter("peer.messages"), 0)


def lets_the_peer_fill_each_receive(driver: Driver) -> None:
    driver.request("peer start")
    driver.receive()
    driver.receive()
    wait_for(lambda: driver.counter("peer.messages") == 2)
    expect(driver.read_inbox(), FROM_PEER)
    driver.request("peer stop")
    driver.exchange()
    driver.expect_message()


def lets_the_peer_write_until_the_qp_stops(driver: Driver) -> None:
    driver.expose_inbox()
    driver.request("fault stuck")
    driver.request("peer start")
    wait_for(lambda: driver.counter("peer.messages") >= 2)
    expect(driver.read_inbox(), FROM_PEER)
    driver.request("event qps")
    sent = driver.counter("peer.messages")
    driver.request("peer start")
    expect(driver.counter("peer.messages"), sent)


def poison(driver: Driver, mode: int, length: int = len(POISON)) -> None:
    driver.request(f"set poison {mode}")
    driver.machine.put(driver.inbox, "64s", POISON[:length])


def only_counts_poison_if_told_to(driver: Driver) -> None:
    poison(driver, 2)
    driver.exchange()
    expect(driver.counter("poisoned_writes"), 1)


def takes_fifteen_bytes_for_no_poison(driver: Driver) -> None:
    poison(driver, 1, length=15)
    driver.exchange()


def reports_a_send_into_poison(driver: Driver) -> None:
    poison(driver, 1)
    driver.exchange()
    expect(driver.counter("poisoned_writes"), 1)


def reports_a_write_into_poison(driver: Driver) -> None:
    poison(driver, 1)
    driver.expose_inbox()
    driver.request("peer start")


def delivers_mads_while_receives_last(driver: Driver) -> None:
    driver.create_gsi(receives=3)
    driver.request("mads 5")
    expect(driver.counter("peer.mads"), 3)


def fails_qp_1_only_by_name(driver: Driver) -> None:
    other = driver.create_qp(driver.cq)
    driver.create_gsi(receives=2)
    driver.request("event qps")
    expect(sorted(driver.qp_events()), [driver.qp, other])
    driver.request("mads 1")
    driver.request(f"event qp {GSI_QPN}")
    driver.request("mads 1")
    expect(driver.qp_events()[2:], [GSI_QPN])
    expect(driver.counter("peer.mads"), 1)


def on(adapters: list[str], step: Step, violation: str = "") -> list[Case[Driver]]:
    """The function's name is that of the case."""
    name = step.__name__.replace("_", " ")
    return [Case(name, adapter, Bnxt if adapter.startswith("bnxt") else Erdma, [step], violation)
            for adapter in adapters]


BOTH = ["erdma-iwarp", "bnxt-p5"]
WITH_QP_1 = ["erdma-roce", "bnxt-p4", "bnxt-p7"]

CASES = [
    *on([*BOTH, "bnxt-p4", "bnxt-p7"], accepts_a_correct_driver),
    *on(BOTH, holds_commands_but_not_data_in_a_pause),
    *on(BOTH, runs_slow_commands_one_by_one),
    *on(BOTH, catches_up_when_no_longer_slow),
    *on(BOTH, drops_commands_but_not_data_when_stuck),
    *on(BOTH, ends_a_pause_at_a_reset),
    *on(BOTH, comes_unstuck_at_a_reset),
    *on(BOTH, stops_the_qp_that_an_event_names),
    *on(BOTH, lets_the_peer_fill_each_receive),
    *on(BOTH, lets_the_peer_write_until_the_qp_stops),
    *on(BOTH, only_counts_poison_if_told_to),
    *on(BOTH, takes_fifteen_bytes_for_no_poison),
    *on(BOTH, reports_a_send_into_poison, POISONED),
    *on(BOTH, reports_a_write_into_poison, POISONED),
    *on(WITH_QP_1, delivers_mads_while_receives_last),
    *on(WITH_QP_1, fails_qp_1_only_by_name),
]
