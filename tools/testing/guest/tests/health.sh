# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The health report and the driver's counters, through a failure and a recovery.
# For our drivers only.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"
# shellcheck source=tools/testing/guest/observe.sh
. "$TREE/tools/testing/guest/observe.sh"
# The reads must fit in one timeout, and the debug kernel is slow.
modprobe hca_test && faults_begin ${DEBUG_KERNEL:+30} || exit

report=/sys/kernel/debug/libhca/$PCI

# bnxt_en does not say that it has reset the firmware, unless that had crashed.  The
# start of the next device then shows it.
last_state=fenced
[[ $MODULE == erdma ]] || last_state=failed

# reports REGEX...: lines of the report, in order.
reports() {
	in_order "$(<"$report")" "$@"
}

quietly() {
	"$@" 2>/dev/null
}

starts_clean() {
	local name

	wait_for 10 quietly reports "^driver: $MODULE" '^state: live' '^last fault: none' \
		'^recent:' 'state live' || return
	for name in command_timeouts software_flushes pacing_waits quarantined_bytes recoveries; do
		matches "$(rdma statistic show link "$DEV/1")" "driver_$name 0 " || return
	done
}

# The second command destroys the CQ, whose ring fills a page at least.
refused_destroy() {
	inject fail 2 && kmod_do step/create_cq && struck &&
		reports '^last fault: none' 'command CREATE_CQ: ok' 'command DESTROY_CQ: status 0x[1-9]' &&
		(($(counter driver_quarantined_bytes) >= 16 * 32))
}

stray_event() {
	cq_error 99999 && wait_for 10 quietly reports 'event CQ_ERROR: id 99999'
}

read_counters() {
	matches "$(cat "/sys/class/infiniband/$DEV"/ports/1/hw_counters/*)" $'^[0-9]+(\n[0-9]+)*$'
}

# The first read sends a command, whose timeout none of them waits out.  A dump of
# QPs would: ib_core asks for the state of each.
reads_while_silent() {
	read_counters && struck && read_counters && reports '^state: live' &&
		[[ $(resources cq 'map(.drv_ci) | max') -ge 4 ]]
}

# erdma restarts the adapter by itself, and bnxt_re waits for bnxt_en to do so.
fails_and_recovers() {
	wait_for $((COMMAND_TIMEOUT + 20)) quietly reports '^last fault: 2' 'state failed' || return
	if [[ $MODULE == erdma ]]; then
		model fault clear
	else
		model fault hang && model firmware restart
	fi || return
	wait_for 60 quietly reports '^state: live' '^driver_recoveries: 1' &&
		wait_for 30 device_ready && kmod_use
}

states_are_traced() {
	in_order "$TRACE" "^hca_health: dev=$PCI from=live to=suspect" 'from=suspect to=stopping' \
		'from=stopping to=failed' "from=$last_state to=waiting" 'from=waiting to=starting' \
		'from=starting to=live'
}

# New commands fill the recent entries several times over.
fault_is_kept() {
	kmod_do rc/both_ways load/each_object load/each_object &&
		reports '^last fault: 2[0-9]{3}-' 'command (GET_STATS|QUERY_ERRORS): no answer, [0-9]{4,5} ms' \
			'state suspect' "state $last_state" 'state live' '^recent:' &&
		! quietly reports '^recent:' 'no answer'
}

# Each of the 100 QPs had 16 receives, of which 4 were filled, and 4 sends that were not.
counters_are_kept() {
	equal "$(counter driver_recoveries)" 1 &&
		(($(counter driver_command_timeouts) >= 1)) &&
		(($(counter driver_software_flushes) >= 100 * 16))
}

doctor_points_to_it() {
	matches "$("$TREE/tools/hca-doctor/hca-doctor" "$PCI")" \
		"health +live; recoveries: 1; last fault 2[^;]* UTC; see $report"
}

goes_with_the_driver() {
	driver_unload && [[ ! -e $report ]] && driver_load
}

check "a new device has a clean report and counters" starts_clean
check "a refused destroy is reported, and its memory counted" refused_destroy
check "an event is reported" stray_event
kill_under_load || exit
check "counters, report and dumps do not wait for a silent adapter" \
	within $(((COMMAND_TIMEOUT - 1) * 1000)) reads_while_silent
check "the report follows the failure and the recovery" traced health fails_and_recovers
check "the states are traced" states_are_traced
check "the fault is still in the report" fault_is_kept
check "the counters have outlasted the device" counters_are_kept
check "hca-doctor points to the report" doctor_points_to_it
check "nothing is left in quarantine" equal "$(counter driver_quarantined_bytes)" 0
check "the report goes with the driver" goes_with_the_driver
