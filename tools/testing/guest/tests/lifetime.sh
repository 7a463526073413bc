# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The device is taken away in each way that there is, under I/O and under a
# process that holds queues and doorbell maps.  This needs --slot.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/paths.sh
. "$TREE/tools/testing/guest/paths.sh"
# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"

function=/sys/bus/pci/devices/$PCI

# A fatal error of the link, reported by the root port above the adapter.
aer_error() {
	local malformed_packet='\0\0\4\0' zero='\0\0\0\0'

	modprobe aer_inject &&
		printf %b '\0\x11\0\0' "$malformed_packet" "$zero"{,,,,,} >/dev/aer_inject
}

# Drivers are suspended and resumed, but the machine does not sleep.
suspend_devices() {
	echo devices >/sys/power/pm_test && echo freeze >/sys/power/state
}

firmware_restart() { model firmware restart; }
firmware_crash() { model firmware crash; }
remove_function() { echo 1 >"$function/remove"; }
hot_unplug() { remove_function && model_is_empty; }

# An NVMe host that has not seen the failure would hold the removal for a minute.
surprise_unplug() {
	model fault gone && within 50000 remove_function
}

# bnxt_en does not listen for a reset of its function, and would wait minutes for
# its rings if it were unbound.  So the adapter is pulled once bnxt_re has left.
unheard_reset() {
	pci_reset && wait_for 90 port_is DOWN && within "$LIMIT_MS" driver_unbind &&
		surprise_unplug
}

# hca-verbs holds its queues until this script answers on descriptor 5.
# shellcheck disable=SC2317
{
	unplug() { echo holding && read -r <&5; }
	doorbells() { model get doorbells.sq; }
}
export -f unplug doorbells

has_gone() {
	[[ $(device_index) != "$1" ]]
}

# under_a_process HOW AFTERWARDS
# The process prints KTAP's version line first.  It looks at its loss once the next
# device works, and is quiet.
under_a_process() {
	local old line holder status=0

	old=$(device_index) || return
	coproc hca-verbs unplug.in-use 5<&0
	holder=$!
	exec {from}<&"${COPROC[0]}" {to}>&"${COPROC[1]}"
	read -r _ <&"$from" && read -r line <&"$from" && equal "$line" holding && "$1" &&
		wait_for 90 has_gone "$old" && "$2" && wait_for 90 device_ready &&
		path_returns "$2" || status=1
	kill -STOP "$FIO" && wait_for 30 rests doorbells.sq 0.5 0 || status=1
	echo >&"$to"
	line=$(cat <&"$from")
	exec {from}<&- {to}>&-
	wait "$holder"
	kill -CONT "$FIO" && matches "$line" $'(^|\n) *ok 1 unplug.in-use\n' && return $status
}

# The NVMe host deletes the controllers of a device that is removed in good health.
path_returns() {
	[[ $1 == by_itself ]] || find_rdma_path || rdma_path_connect || return
	rdma_path_carries
}

by_itself() { :; }

bind_again() {
	model_is_empty && ! left_to_firmware && driver_bind
}

plug_in() {
	! left_to_firmware && model fault clear && echo 1 >/sys/bus/pci/rescan && netdev_up &&
		find_binding
}

# That happens with or without an RDMA driver.
can_suspend() {
	[[ $KERNEL != 6.1 ]] || because "a guest of Linux 6.1 loses its 9p root in a suspend"
}

faults_begin && check "two paths connect" paths_begin && io_start "$DISK" &&
	check "the adapter's path carries I/O" rdma_path_carries || exit
check_if has_binding "unbind" under_a_process driver_unbind bind_again || exit
check_if is_erdma "pci reset" under_a_process pci_reset by_itself || exit
for how in firmware_restart firmware_crash; do
	check_if is_bnxt_re "${how//_/ }" under_a_process $how by_itself || exit
done
check "aer error" under_a_process aer_error by_itself || exit
check_if can_suspend "suspend devices" under_a_process suspend_devices by_itself || exit
check_if "is_bnxt_re has_binding" "pci reset that bnxt_en does not hear" \
	under_a_process unheard_reset plug_in || exit
for how in hot_unplug surprise_unplug; do
	check "${how//_/ }" under_a_process $how plug_in || exit
done
check "fio saw no error and no wrong byte" io_stop
