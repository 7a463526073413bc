# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The rules of link aggregation, and the ways of traffic between two adapters with two ports."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from . import bnxt_driver as hw
from .bnxt_cases import P5, P7, SEND_CQE, empty, with_option
from .bnxt_driver import Bnxt
from .case import Case
from .machine import PAGE, Machine, expect, running, wait_for

LAG, SHOW_TRAFFIC, BY_FUNCTION = 0x8f, 0x92, 2
CONFIGURATION, FREE_STATS = 0x16, 0xb1
NEW_GROUP, CHANGE_GROUP, FREE_GROUP, SHOW_GROUP = 0x1b0, 0x1b1, 0x1b2, 0x1b3
ACTIVE_ACTIVE, ACTIVE_BACKUP, XOR = 1, 2, 3
PORT0, PORT1, BOTH = 1, 2, 3
GROUP, NO_GROUP, GROUP_OFFSET = 2, 0xff, 122
SECOND_FUNCTION = 2
# These are offsets in a block of statistics, and in the report of a function's traffic.
BLOCK_TX_PACKETS, REPORT_TX_PACKETS = 64, 48


class Function(Bnxt):
    """The driver of one function.  Function 0 of the first host knows all the others."""

    sibling: "Function"
    remote: "Function"

    def start(self) -> None:
        super().start()
        self.second_block = self.machine.allocate()
        self.second_stats = 0

    def new_second_stats(self) -> None:
        self.second_stats = self.hwrm(hw.NEW_STATS, "Q4xBxH", self.second_block, 1, 256,
                                      target=SECOND_FUNCTION)

    def lag(self, active: int = BOTH, mode: int = ACTIVE_ACTIVE, members: int = BOTH,
            enable: int = 1, mask: int = 0x1f) -> None:
        if not self.second_stats:
            self.new_second_stats()
        self.command(LAG, "I4B2xH12x", mask, enable, active, members, mode, self.second_stats)

    def new_group(self, active: int = BOTH, mode: int = XOR, members: int = BOTH,
                  fields: int = 7) -> None:
        self.hwrm(NEW_GROUP, "4B", fields, active, members, mode)

    def change_group(self, active: int = BOTH, group: int = GROUP) -> None:
        self.hwrm(CHANGE_GROUP, "5B", group, 7, active, BOTH, XOR)

    def free_group(self) -> None:
        self.hwrm(FREE_GROUP, "B", GROUP)

    def group(self) -> int:
        self.hwrm(CONFIGURATION)
        return self.machine.get(self.hwrm_page + PAGE // 2 + GROUP_OFFSET, 1)

    def activate(self, active: int) -> None:
        """Tell the chip of the active ports in the way that steers it."""
        if not self.is_p7:
            self.lag(active)
        elif self.group() == NO_GROUP:
            self.new_group(active)
        else:
            self.change_group(active)

    def packets_of_function(self, function: int) -> int:
        report = self.machine.allocate()
        self.command(SHOW_TRAFFIC, "I", function, flags=BY_FUNCTION, report=report)
        return self.machine.get(report + REPORT_TX_PACKETS, 8)


class TwoPorts(Case[Function]):
    """Two hosts, whose ports are cabled to each other and whose first QPs are connected."""

    @contextmanager
    def started(self, program: Path, log: Path) -> Iterator[Function]:
        def mac(host: int, port: int) -> bytes:
            return bytes([2, 0, 0, 0, port, host])

        def function(host: int, port: int) -> Function:
            machine: Machine = stack.enter_context(running(
                program, self.adapter, log, f"--sibling={directory}/host{host}",
                f"--wire={directory}/cable{port}", mac=mac(host, port)))
            return Function(machine, self.adapter, destination=mac(3 - host, port))

        with tempfile.TemporaryDirectory() as directory, ExitStack() as stack:
            local, remote = function(1, 0), function(2, 0)
            local.sibling, remote.sibling = function(1, 1), function(2, 1)
            local.remote = remote
            yield local


Step = Callable[[Function], object]


def name_the_first_block(driver: Function) -> None:
    driver.second_stats = driver.stats
    driver.lag()


def free_second_block(driver: Function, target: int) -> None:
    driver.hwrm(FREE_STATS, "I", driver.second_stats, target=target)


MISTAKES: list[tuple[str, str, list[Step]]] = [
    (P5, "only function 0 of two", [lambda d: d.sibling.lag()]),
    (P5, "with the mask 0xf", [lambda d: d.lag(mask=0xf)]),
    (P5, "no aggregation mode 3", [lambda d: d.lag(mode=XOR)]),
    (P7, "no aggregation mode 0", [lambda d: d.new_group(mode=0)]),
    (P5, "both ports or none", [lambda d: d.lag(PORT0, members=PORT0)]),
    (P7, "an aggregate of the ports 0x7", [lambda d: d.new_group(members=7)]),
    (P7, "not among the members", [lambda d: d.new_group(members=PORT0)]),
    (P5, "is not that of function 1", [name_the_first_block]),
    (P5, "the aggregation names stats",
     [Function.lag, lambda d: free_second_block(d, SECOND_FUNCTION), Function.lag]),
    (P5, "for the wrong function", [Function.new_second_stats, lambda d: free_second_block(d, 0)]),
    (P5, "aggregation was not offered", [with_option("aggregation", 0), Function.lag]),
    (P5, "with 4 ports", [with_option("port_count", 4), Function.lag]),
    (P5, "a partitioned port", [with_option("partitioned", 2), Function.lag]),
    (P5, "that hosts share", [with_option("multi_host", 1), Function.lag]),
    (P7, "that hosts share", [with_option("multi_root", 1), Function.lag]),
    (P5, "groups of ports were not offered", [Function.new_group]),
    (P7, "with the fields 0x3", [lambda d: d.new_group(fields=3)]),
    (P7, "a second group", [Function.new_group, lambda d: d.sibling.new_group()]),
    (P7, "0x1b1 names the group of ports 0",
     [Function.new_group, lambda d: d.change_group(group=0)]),
    (P7, "0x1b2 names the group", [Function.new_group, Function.free_group, Function.free_group]),
    (P7, "0x1b3 names the group", [lambda d: d.hwrm(SHOW_GROUP, "B", GROUP)]),
    (P5, "the traffic of function 0x2", [lambda d: d.packets_of_function(2)]),
]


def sent(driver: Function) -> tuple[int, int]:
    return driver.counter("port0.messages"), driver.counter("port1.messages")


def send_across(driver: Function, active: int) -> None:
    for host in (driver, driver.remote):
        host.activate(active)
    driver.remote.receive()
    driver.send()


def outlive_a_link(driver: Function) -> None:
    driver.request("set retry_ms 60000")
    driver.request("link down")
    send_across(driver, PORT0)
    wait_for(lambda: driver.counter("ignored.link") > 1)
    expect(sent(driver), (0, 0))
    for host in (driver.remote, driver):
        host.activate(PORT1)
    wait_for(lambda: sent(driver) == (0, 1))
    driver.remote.expect_message()


def stay_on_a_dead_link(driver: Function) -> None:
    driver.request("set retry_ms 50")
    driver.remote.sibling.request("link down")
    send_across(driver, PORT1)
    wait_for(driver.completions)
    kind, status = driver.completions()[0]
    expect((kind, bool(status), sent(driver)), (SEND_CQE, True, (0, 0)))


def count_on_the_second_port(driver: Function) -> None:
    send_across(driver, PORT1)
    wait_for(lambda: driver.machine.get(driver.second_block + BLOCK_TX_PACKETS, 8) == 1)
    expect([driver.packets_of_function(number) for number in (0, 1)], [0, 1])


def use_both_ports(driver: Function) -> None:
    send_across(driver, BOTH)
    wait_for(lambda: sent(driver) == (1, 0))
    for host in (driver, driver.remote):
        host.qp = host.create_qp(host.cq)
        for state in (hw.INIT, hw.RTR, hw.RTS):
            host.modify(host.qp, state)
    send_across(driver, BOTH)
    wait_for(lambda: sent(driver) == (1, 1))


def keep_ports_apart(driver: Function) -> None:
    driver.remote.sibling.receive()
    driver.sibling.send()
    wait_for(lambda: driver.sibling.counter("port1.messages"))
    driver.remote.sibling.expect_message()
    expect(sent(driver), (0, 0))


def command_alone(driver: Function) -> None:
    driver.lag()
    expect((driver.counter("lag.command.enabled"), driver.counter("lag.enabled")), (1, 0))


def crash(driver: Function) -> None:
    driver.activate(BOTH)
    driver.sibling.request("firmware crash")
    expect((driver.counter("restarting"), driver.counter("lag.enabled")), (1, 0))
    if driver.is_p7:
        driver.change_group()


def is_left(driver: Function) -> bool:
    return "lag 1" in driver.request("objects")


def leave_enabled(driver: Function) -> None:
    driver.lag()
    empty(driver)
    driver.stop()
    expect(is_left(driver), True)


def fail_to_disable(driver: Function) -> None:
    driver.lag()
    driver.request("fault fail 1")
    driver.lag(enable=0)
    empty(driver)
    driver.stop()
    expect(is_left(driver), False)


def share_the_group(driver: Function) -> None:
    driver.sibling.new_group()
    expect((driver.group(), is_left(driver)), (GROUP, True))
    driver.free_group()
    expect((driver.sibling.group(), is_left(driver)), (NO_GROUP, False))


BEHAVIOURS: list[tuple[tuple[str, ...], str, Step]] = [
    ((P5, P7), "retries until the driver names the other port", outlive_a_link),
    ((P5, P7), "fails a QP whose active port has lost its cable", stay_on_a_dead_link),
    ((P5, P7), "spreads QPs over two active ports", use_both_ports),
    ((P5, P7), "forgets the aggregation in a crash of the other function", crash),
    ((P5,), "counts the second port apart", count_on_the_second_port),
    ((P5,), "keeps each function to its own port without aggregation", keep_ports_apart),
    ((P5,), "shows an aggregation that was left", leave_enabled),
    ((P5,), "excuses an aggregation that a fault has left", fail_to_disable),
    ((P7,), "does not steer by the RoCE command", command_alone),
    ((P7,), "shows the group of ports to both functions", share_the_group),
]

CASES = [
    *(TwoPorts(f"reports '{text}'", chip, Function, steps, text) for chip, text, steps in MISTAKES),
    *(TwoPorts(name, chip, Function, [step]) for chips, name, step in BEHAVIOURS for chip in chips),
]
