# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What a fault excuses on both adapters, and what it does not."""

import time

from .driver import Driver
from .fault_cases import BOTH, on

ONE_CQ = "1 of kind cq"
NOT_LIVE = "which is not live"


def strike_qp(driver: Driver, fault: str = "fail") -> None:
    driver.request(f"fault {fault} 1")
    driver.destroy_qp()


def excuses_a_struck_qp_and_its_cq(driver: Driver) -> None:
    strike_qp(driver)
    driver.unload()


def excuses_destroying_the_cq_of_a_struck_qp(driver: Driver) -> None:
    strike_qp(driver, "drop")
    driver.destroy_cq()
    driver.destroy_qp()
    driver.unload()


def excuses_no_other_qp(driver: Driver) -> None:
    driver.create_qp(driver.cq)
    strike_qp(driver)
    driver.unload()


def excuses_no_other_cq(driver: Driver) -> None:
    driver.create_cq()
    strike_qp(driver)
    driver.unload()


def excuses_no_cq_whose_struck_user_has_gone(driver: Driver) -> None:
    strike_qp(driver)
    driver.destroy_qp()
    driver.unload()


def excuses_destroying_no_cq_that_a_healthy_qp_uses(driver: Driver) -> None:
    driver.create_qp(driver.cq)
    strike_qp(driver)
    driver.destroy_cq()


def excuses_further_destroys_of_a_struck_qp(driver: Driver) -> None:
    strike_qp(driver, "drop")
    driver.destroy_qp()
    driver.destroy_qp()


def excuses_no_further_destroy_of_its_neighbour(driver: Driver) -> None:
    neighbour = driver.create_qp(driver.cq)
    strike_qp(driver, "drop")
    driver.destroy_qp(neighbour)
    driver.destroy_qp(neighbour)


def excuses_nothing_for_a_lost_query(driver: Driver) -> None:
    driver.destroy_qp()
    driver.request("fault drop 1")
    driver.ping()
    driver.unload()


def excuses_nothing_for_a_pause_that_has_ended(driver: Driver) -> None:
    driver.request("fault pause")
    driver.destroy_qp()
    driver.destroy_qp()
    driver.request("fault clear")


def silence(driver: Driver, fault: str) -> None:
    """Strike a command while a CQ and a QP live. erdma needs an unload to have begun."""
    if driver.adapter.startswith("erdma"):
        driver.request("fault fail 1")
        driver.destroy_qp()
        driver.stop()
        driver.create_qp(driver.create_cq())
    driver.request(f"fault {fault}")
    driver.ping()


def excuses_all_while_stuck(driver: Driver) -> None:
    silence(driver, "stuck")
    driver.leave()


def excuses_all_behind_a_paused_command(driver: Driver) -> None:
    silence(driver, "pause")
    driver.leave()


def excuses_all_behind_a_very_slow_command(driver: Driver) -> None:
    silence(driver, "slow 60000")
    time.sleep(1.1)
    driver.leave()


def excuses_all_until_dead_firmware_is_heard_again(driver: Driver) -> None:
    silence(driver, "dead")
    driver.request("fault clear")
    driver.leave()


def excuses_nothing_once_it_has_been_heard(driver: Driver) -> None:
    silence(driver, "dead")
    driver.request("fault clear")
    driver.ping()
    driver.leave()


CASES = [
    *on(BOTH, excuses_a_struck_qp_and_its_cq),
    *on(BOTH, excuses_destroying_the_cq_of_a_struck_qp),
    *on(BOTH, excuses_no_other_qp, "1 of kind qp"),
    *on(BOTH, excuses_no_other_cq, ONE_CQ),
    *on(BOTH, excuses_no_cq_whose_struck_user_has_gone, ONE_CQ),
    *on(["erdma-iwarp"], excuses_destroying_no_cq_that_a_healthy_qp_uses, "depend on it"),
    *on(["bnxt-p5"], excuses_destroying_no_cq_that_a_healthy_qp_uses, "in use"),
    *on(BOTH, excuses_further_destroys_of_a_struck_qp),
    *on(BOTH, excuses_no_further_destroy_of_its_neighbour, NOT_LIVE),
    *on(BOTH, excuses_nothing_for_a_lost_query, ONE_CQ),
    *on(BOTH, excuses_nothing_for_a_pause_that_has_ended, NOT_LIVE),
    *on(BOTH, excuses_all_while_stuck),
    *on(BOTH, excuses_all_behind_a_paused_command),
    *on(BOTH, excuses_all_behind_a_very_slow_command),
    *on(BOTH, excuses_all_until_dead_firmware_is_heard_again),
    *on(BOTH, excuses_nothing_once_it_has_been_heard, ONE_CQ),
]
