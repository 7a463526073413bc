# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Firmware that pauses or is slow keeps its device.  Firmware that was given up, and
# then answers again, gets a new one.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"
# shellcheck source=tools/testing/guest/roles.sh
. "$TREE/tools/testing/guest/roles.sh"

# 160 commands take four times a short timeout, or 10 s more than erdma's usual one.
long_queue_passes() {
	SLOW_MS=$((COMMAND_TIMEOUT < 15 ? 50 : 160)) passes hca-verbs stall.long-queue &&
		equal "$(reported driver_command_timeouts)" 0
}

# The processes leave their objects behind in the silent firmware.
long_pause_fails_the_device() {
	local status=0

	WORKERS=3 role_begin hca-verbs role.churn || return
	await_moment && model fault pause && wait_for $((COMMAND_TIMEOUT + 20)) told_why || status=1
	role_end && return $status
}

# Both usual timeouts are longer than the pause.
check "a short pause under a full queue fails no caller that can wait" \
	passes hca-verbs stall.short-pause

faults_begin 2 && objects=$(model objects) || exit
check "a long queue on slow firmware is no timeout" long_queue_passes || revive || exit

old=$(device_index) || exit
check "a long pause fails the device" long_pause_fails_the_device || exit
check_if is_bnxt_re "memory is held back meanwhile" quarantine_is_used
model fault clear
check "a new device comes when the pause is over" comes_back "$old" 20 || exit
check "the old device's objects are gone from the adapter" wait_for 10 objects_are "$objects"
check "the quarantine is lifted" quarantine_empties
check "the new device works" passes hca-verbs rc.read cm.disconnect
