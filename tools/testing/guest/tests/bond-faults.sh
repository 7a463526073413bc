# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# A bond comes or goes while one function of the adapter is in trouble, or in a container.
#
# For our bnxt_re only, with "--ports 2".

# shellcheck source=tools/testing/guest/bond.sh
. "$TREE/tools/testing/guest/bond.sh"
# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"

# The driver cannot retire the device meanwhile, and that must not keep the bond waiting.
bond_goes_during_a_pause() {
	local status=0

	bond_join active-backup && wait_for 60 is_aggregated && model fault pause || return
	bond_delete || status=$?
	! logged 'no answer' && function_says 0 on || status=1
	model fault clear && wait_for 60 is_separate && wait_for 60 device_ready && return $status
}

is_silent() {
	grep -qx 'state: failed' "/sys/kernel/debug/libhca/$1"
}

# Its QPs are still in the firmware, and would share the port with those of function 0.
silent_function_delays_it() {
	local status=0

	model2 fault pause && bond_join active-backup && wait_for 90 is_silent "$PCI2" &&
		! wait_for 3 model_says lag.enabled 1 2>/dev/null && device_ready || status=1
	model2 fault clear && wait_for 60 is_aggregated && return $status
}

silent_leader_can_be_unloaded() {
	model fault pause && aggregation_set 0 && wait_for 90 is_silent "$PCI" &&
		timeout 90 rmmod bnxt_re && model fault clear && model firmware crash &&
		wait_for 90 model_says restarting 0 && modprobe bnxt_re link_aggregation=1 &&
		wait_for 90 is_aggregated
}

second_port_has_a_device() {
	function_says 1 "off: one of the adapter's functions has failed"
}

# bnxt_en gives function 0 up, because it cannot open the port after the crash.
failed_leader_frees_the_port() {
	local driver=/sys/bus/pci/drivers/bnxt_en vnic_alloc=0x40 path status=0

	model set hwrm_refuse $vnic_alloc && model firmware crash &&
		wait_for 60 second_port_has_a_device || status=$?
	model set hwrm_refuse 0 && echo "$PCI" >$driver/unbind && echo "$PCI" >$driver/bind || return
	path=("${FUNCTIONS[0]}"/net/*)
	MEMBERS[0]=${path[0]##*/}
	bond_leave && bond_join active-backup && wait_for 90 is_aggregated && return $status
}

ports_are_back() {
	[[ -e /sys/class/net/${MEMBERS[0]} && -e /sys/class/net/${MEMBERS[1]} ]]
}

# Nothing of the driver's may keep the container's namespace, and with it the bond, alive.
container_goes_with_its_bond() {
	local path port

	bond_delete && wait_for 60 is_separate && wait_for 60 device_ready &&
		rdma system set netns exclusive && ip netns add box || return
	for path in "${FUNCTIONS[0]}"/infiniband/* "${FUNCTIONS[1]}"/infiniband/*; do
		rdma dev set "${path##*/}" netns box || return
	done
	ip -n box link add bond0 up type bond mode active-backup miimon 100 || return
	for port in "${MEMBERS[@]}"; do
		ip link set "$port" netns box && ip -n box link set "$port" master bond0 || return
	done
	wait_for 60 model_says lag.enabled 1 && ip netns delete box && wait_for 60 ports_are_back &&
		wait_for 60 rdma system set netns shared 2>/dev/null && netdev_up &&
		ip link set "${MEMBERS[1]}" up && wait_for 60 is_separate && wait_for 60 device_ready
}

bond_faults_end() {
	model2 fault clear
	model2 set command_timeout "$USUAL_TIMEOUT"
	bond_end
	faults_end
}

model2 set command_timeout 8 && faults_begin 8 || exit
trap bond_faults_end EXIT
aggregation_set 1
check "a bond can be deleted while the firmware pauses" bond_goes_during_a_pause
check "the aggregation waits for a function 1 that is silent" silent_function_delays_it
check "the driver unloads while function 0 is silent" silent_leader_can_be_unloaded
check "function 1 gets its device if function 0 does not return" failed_leader_frees_the_port
check "a container with a bond can be deleted" container_goes_with_its_bond
