# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Planned restarts of Broadcom's firmware, and PCI resets of erdma, meet the commands
# of processes that make and destroy objects.  The model judges what is freed when.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"
# shellcheck source=tools/testing/guest/roles.sh
. "$TREE/tools/testing/guest/roles.sh"
faults_begin || exit

restart() {
	if [[ $MODULE == erdma ]]; then
		pci_reset
	else
		model firmware restart
	fi
}

# restarts_under [FAULT...]: the fault has struck a command when the restart begins.
restarts_under() {
	local old status=0

	old=$(device_index) && WORKERS=6 role_begin hca-verbs role.churn || return
	{ ((!$#)) || { inject "$@" && wait_for 10 struck; }; } && restart &&
		wait_for 60 device_is_not "$old" || status=1
	model fault clear && role_end && ((!status)) && wait_for 30 device_ready &&
		quarantine_empties
}

is_starting() {
	[[ $(reported state) == starting ]]
}

# The stop waits for the bring-up, that for RTNL, and its holder for the stop.  The
# firmware then restarts without waiting any longer, which is like a crash.
closes_during_stop_in_bring_up() {
	local old

	old=$(device_index) && model fault slow 400 && model firmware crash &&
		wait_for 30 is_starting && model firmware restart && pause 0.3 &&
		ip link set "$NETDEV" down || return
	model fault clear && model firmware crash && netdev_up && comes_back "$old" &&
		quarantine_empties
}

unloads_clean() {
	driver_unload && ! left_to_firmware && model_is_empty && host_is_clean
}

has_auxiliary_bus() {
	[[ -d /sys/bus/auxiliary/drivers/bnxt_re.rdma ]] ||
		because "a bnxt_en from before the auxiliary bus holds RTNL throughout a stop"
}

# Chance decides which commands a restart meets, so each kind comes twice.
for SEED in 1 2; do
	export SEED
	check "restart $SEED under busy processes" restarts_under &&
		check "restart $SEED while every command is slow" restarts_under slow 20 &&
		check "restart $SEED while one reply is late" restarts_under delay $SEED 2000 || exit
done
check_if "is_bnxt_re has_auxiliary_bus" "the netdev closes while a restart waits for a bring-up" \
	closes_during_stop_in_bring_up || exit
check "the device works afterwards" passes hca-verbs rc.read cm.disconnect
check "nothing is left when the driver unloads" unloads_clean
