# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# A bond that cannot be aggregated leaves each port its device, and the driver says why.
#
# For our bnxt_re only, with "--ports 2".

# shellcheck source=tools/testing/guest/bond.sh
. "$TREE/tools/testing/guest/bond.sh"

# mode_is_refused MODE
mode_is_refused() {
	bond_join "$1" &&
		wait_for 60 is_separate "the bond's mode is not active-backup, balance-xor or 802.3ad" &&
		bond_leave
}

one_port_is_too_few() {
	bond_join active-backup && wait_for 60 is_aggregated && ip link set "${MEMBERS[1]}" nomaster &&
		wait_for 60 is_separate "the adapter's other port is not in the bond" &&
		ip link set "${MEMBERS[1]}" master bond0 && wait_for 60 is_aggregated
}

three_ports_are_too_many() {
	modprobe dummy numdummies=0 && ip link add third master bond0 type dummy &&
		wait_for 60 is_separate "the bond has other ports too" && ip link delete third &&
		wait_for 60 is_aggregated
}

parameter_ends_it() {
	aggregation_set 0 && wait_for 60 is_separate "the module parameter link_aggregation is off" &&
		aggregation_set 1 && wait_for 60 is_aggregated
}

set_on_both() {
	model set "$@" && model2 set "$@"
}

# firmware_with OPTION VALUE REASON
firmware_with() {
	local usual status=0

	usual=$(model get "$1") && driver_unload && set_on_both "$1" "$2" &&
		modprobe bnxt_re link_aggregation=1 && wait_for 60 is_separate "$3" || status=$?
	set_on_both "$1" "$usual" && return $status
}

# Broadcom's driver takes the silence of such firmware for an offer.
old_firmware_is_aggregated() {
	local status=0

	driver_unload && set_on_both tells_aggregation 0 && modprobe bnxt_re link_aggregation=1 &&
		wait_for 60 is_aggregated || status=$?
	set_on_both tells_aggregation 1 && return $status
}

has_kprobes() {
	[[ -d /sys/kernel/debug/kprobes ]] || because "this kernel has no kprobes"
}

vfs_rule_out_p5() {
	local status=0 result=(is_separate "the adapter has virtual functions")

	! is_p7 || result=(is_aggregated)
	driver_unload && modprobe hca_vfs enabled=1 && modprobe bnxt_re link_aggregation=1 &&
		wait_for 60 "${result[@]}" || status=$?
	rmmod hca_vfs && return $status
}

refusal_gives_the_ports_back() {
	local status=0

	model set refuses_aggregation 1 && bond_leave && bond_join active-backup &&
		wait_for 60 is_separate "the firmware has refused it" && wait_for 60 device_ready || status=$?
	model set refuses_aggregation 0 && bond_leave && bond_join active-backup &&
		wait_for 60 is_aggregated && return $status
}

new_firmware_is_asked_again() {
	local status=0

	set_on_both aggregation 0 && model firmware crash &&
		wait_for 90 is_separate "the firmware does not offer it" || status=$?
	set_on_both aggregation 1 && return $status
}

# unbinding NUMBER: that function's bnxt_en lets go of it, and takes it again.
unbinding() {
	local driver=/sys/bus/pci/drivers/bnxt_en address=${FUNCTIONS[$1]##*/} path

	echo "$address" >$driver/unbind &&
		wait_for 60 function_says $((1 - $1)) "off: the adapter's other function is not ready for it" &&
		model_says lag.enabled 0 && echo "$address" >$driver/bind || return
	path=("${FUNCTIONS[$1]}"/net/*)
	MEMBERS[$1]=${path[0]##*/}
	bond_leave && bond_join active-backup && wait_for 60 is_aggregated
}

trap bond_end EXIT
aggregation_set 1
check "balance-rr is not aggregated" mode_is_refused balance-rr
check "nor is balance-alb" mode_is_refused balance-alb
check "nor a bond with one of the ports" one_port_is_too_few || exit
check "nor one with a third port" three_ports_are_too_many
check "the parameter ends an aggregation" parameter_ends_it
check "function 1 can be unbound under the bond" unbinding 1
check "and so can function 0" unbinding 0
check "a partitioned adapter is not aggregated" \
	firmware_with partitioned 2 "the adapter's ports are partitioned (NPAR)"
check "nor one that hosts share" \
	firmware_with multi_host 1 "the adapter serves several hosts or PCI roots"
check "nor one with four ports" \
	firmware_with port_count 4 "the adapter does not have exactly two ports"
check "nor one whose firmware does not offer it" \
	firmware_with aggregation 0 "the firmware does not offer it"
is_p7 || check "firmware that is too old to say so does offer it" old_firmware_is_aggregated
check_if has_kprobes "virtual functions rule it out on P5, and not on P7" vfs_rule_out_p5
driver_unload && modprobe bnxt_re link_aggregation=1 || exit
check "after a refusal the ports have their devices, until the bond is made anew" \
	refusal_gives_the_ports_back
check "firmware that no longer offers it after a reset is not asked to" new_firmware_is_asked_again
