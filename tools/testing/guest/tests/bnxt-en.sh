# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# bnxt_re follows what bnxt_en does to the function, and carries traffic after.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

owner=/sys/bus/pci/drivers/bnxt_en

works() {
	wait_for 60 device_ready && rping_pair "$ADDR" 3 8192
}

# comes_back COMMAND...: a new device takes the place of the old one.
comes_back() {
	local old

	old=$(device_index) && "$@" && wait_for 60 device_is_not "$old" && works
}

# channels COUNT: the same device lives through a change of the MSI-X table.
channels() {
	local old

	old=$(device_index) && ethtool -L "$NETDEV" combined "$1" && works &&
		equal "$(device_index)" "$old"
}

rebind() {
	echo "$PCI" >$owner/unbind && equal "$(device_index)" "" && model_is_empty &&
		echo "$PCI" >$owner/bind && netdev_up
}

away_and_back() {
	local old

	old=$(device_index) && ip netns add away && ip link set "$NETDEV" netns away &&
		ip -n away link set "$NETDEV" netns 1 && ip netns delete away && netdev_up &&
		works && equal "$(device_index)" "$old"
}

loads_by_modalias() {
	local aliases

	aliases=$(modaliases)
	driver_unload || return
	# shellcheck disable=SC2086 # one argument for each
	modprobe -a $aliases && works
}

reloads_quietly() {
	[[ $KERNEL == 6.1 ]] || because "this kernel warns that bnxt_en keeps its devlink port"
}

if [[ $MODULE == bnxt_re ]]; then
	check_if has_two_cpus "two Ethernet channels" channels 2
	check "one Ethernet channel" channels 1
	check "the netdev visits another namespace" away_and_back
	check "a planned firmware reset" comes_back model firmware restart
	check "a firmware crash" comes_back model firmware crash
	check_if reloads_quietly "a devlink reload" comes_back devlink dev reload "pci/$PCI"
	check "bnxt_en is unbound and bound" comes_back rebind
	check "the modalias loads the driver" loads_by_modalias
fi
