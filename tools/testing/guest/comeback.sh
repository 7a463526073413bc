# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Taking a device away, and what must hold when the next one has come.

# shellcheck source=tools/testing/guest/kills.sh
. "$TREE/tools/testing/guest/kills.sh"

pci_reset() {
	echo 1 >"/sys/bus/pci/devices/$PCI/reset"
}

# The quickest way to a recovery: no command has to time out.
reset_adapter() {
	if [[ $MODULE == erdma ]]; then
		pci_reset
	else
		model firmware crash
	fi
}

# erdma's netdev is that of a virtio function.  This sets VIRTIO for netdev_bind.
find_virtio() {
	VIRTIO=$(readlink "/sys/class/net/$NETDEV/device") && VIRTIO=${VIRTIO##*/}
}

netdev_unbind() {
	echo "$VIRTIO" >/sys/bus/virtio/drivers/virtio_net/unbind
}

netdev_bind() {
	echo "$VIRTIO" >/sys/bus/virtio/drivers/virtio_net/bind && netdev_up
}

# comes_back OLD-INDEX [SECONDS]
comes_back() {
	wait_for "${2:-40}" device_is_not "$1" && wait_for 30 device_ready
}

# recover: reset the adapter, and wait for its next device.
recover() {
	local old

	old=$(device_index) && reset_adapter && comes_back "$old"
}

# reported COUNTER: from the health report, which needs no device.
reported() {
	local name value

	while read -r name value; do
		[[ $name != "$1:" ]] || { echo "$value" && return; }
	done <"/sys/kernel/debug/libhca/$PCI"
	return 1
}

quarantine_is_empty() {
	[[ $(reported driver_quarantined_bytes) == 0 ]]
}

quarantine_is_used() {
	(($(reported driver_quarantined_bytes) > 0))
}

quarantine_empties() {
	wait_for 10 quarantine_is_empty ||
		fail "$(reported driver_quarantined_bytes) bytes are in quarantine"
}

# KASAN holds freed objects back, up to a 32nd of the memory, until their cache shrinks.
shrink_slabs() {
	local cache

	for cache in /sys/kernel/slab/*; do
		echo 1 >"$cache/shrink" || return
	done
}

# Sets FREE_MIB, once the caches have given back what they can.  It needs hca_test.
measure_memory() {
	sync && echo 3 >/proc/sys/vm/drop_caches || return
	[[ -z $DEBUG_KERNEL ]] || shrink_slabs || return
	FREE_MIB=$(($(<"$KMOD/free_bytes") >> 20))
}

# memory_returns MIB: at least so much is free, or soon will be.
memory_returns() {
	wait_for 10 memory_is_above "$1" || fail "$FREE_MIB MiB are free"
}

memory_is_above() {
	measure_memory && ((FREE_MIB >= $1))
}
