# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What bnxt_re has held back from the firmware is freed once that has been reset,
# however bnxt_en tells of the reset.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"
# shellcheck source=tools/testing/guest/roles.sh
. "$TREE/tools/testing/guest/roles.sh"
modprobe hca_test && faults_begin 2 || exit

# bnxt_en hears nothing while its netdev is down, and finds out when that comes up.
crash_with_netdev_down() {
	ip link set "$NETDEV" down && model firmware crash && netdev_up
}

# The process's end sends the command that gets no answer.
hang_then_planned_restart() {
	hang_adapter && role_end && wait_for 20 told_why && quarantine_is_used &&
		model firmware restart
}

# frees_everything HOW: a process has memory pinned when the adapter fails.
frees_everything() {
	local old before pinned status=0

	old=$(device_index) && measure_memory && before=$FREE_MIB &&
		role_begin hca-verbs role.pin-memory || return
	pinned=$REPLY
	"$1" && comes_back "$old" || status=1
	role_end && ((!status)) || return
	quarantine_empties || status=1
	memory_returns $((before - pinned / 3)) && return $status
}

check "a crash while the netdev is down leaves no memory held" \
	frees_everything crash_with_netdev_down || revive || exit
check "nor does a planned restart of firmware that had hung" \
	frees_everything hang_then_planned_restart
