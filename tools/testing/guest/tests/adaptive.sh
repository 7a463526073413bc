# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# ib_core's adaptive interrupt moderation, under NVMe-oF.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/nvmeof.sh
. "$TREE/tools/testing/guest/nvmeof.sh"
# shellcheck source=tools/testing/guest/observe.sh
. "$TREE/tools/testing/guest/observe.sh"

TIMERS=$TRACING/instances/moderation

adaptive_is() {
	matches "$(rdma -d dev show "$DEV")" "adaptive-moderation $1"
}

watch_timers() {
	mount_tracing && mkdir -p $TIMERS && : >$TIMERS/trace &&
		echo 1 >$TIMERS/events/timer/hrtimer_expire_entry/enable
}

periods_have_ended() {
	grep -q hca_moderation_timer $TIMERS/trace
}

io_without_timer() {
	verified_io "$DISK" && ! periods_have_ended
}

# ib_core changes a CQ's setting when the rate of its completions changes.
io_until_moderated() {
	for _ in {1..20}; do
		verified_io "$DISK" || return
		! periods_have_ended || return 0
	done
	fail "ib_core has not moderated any CQ"
}

# ib_core keeps the CQs of its pool for as long as the device, and each keeps its setting.
# So each setting gets a new device.
driver_reload && watch_timers && user_begin && nvme_serve 16M || exit
check "adaptive moderation is off by default" adaptive_is off
nvme_connect --nr-io-queues=1 || exit
check "without it, I/O sets no timer" io_without_timer

nvme_disconnect && driver_reload && rdma dev set "$DEV" adaptive-moderation on || exit
check "it can be turned on" adaptive_is on
# The listener has gone with the old device.
rm "$PORT/subsystems/$NQN" && ln -s "$SUBSYSTEM" "$PORT/subsystems/" &&
	nvme_connect --nr-io-queues=1 || exit
check "with it, I/O verifies and is moderated" io_until_moderated
check "writes reach the target's disk" pattern_reaches "$DISK" "$BACKING"
check "the driver unloads under moderated CQs" driver_reload
rmdir $TIMERS && nvme_stop
