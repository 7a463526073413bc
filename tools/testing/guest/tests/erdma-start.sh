# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# How erdma is reset and started, and what it is told after each start.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/erdma-options.sh
. "$TREE/tools/testing/guest/erdma-options.sh"
modprobe hca_test && kmod_use || exit

mtu_is_sent() {
	ip link set "$NETDEV" mtu 4200 && reload_with && model_has mtu 4200
}

mtu_is_sent_again() {
	recover && model_has mtu 4200
}

is_tuned() {
	model_has retry_limit 24 && model_has delayed_acks 0
}

is_tuned_again() {
	recover && is_tuned
}

# works_untuned NAME=VALUE
works_untuned() {
	kmod_reload_with "$1" && model_has retry_limit 0 && kmod_do rc/send
}

# resets_at_load VERSION NUMBER
resets_at_load() {
	local before

	driver_unload && set_options "hardware_version=$1" && before=$(model get resets) &&
		driver_load && model_has resets $((before + $2))
}

# The model reports a driver that goes on before the reset has ended.
slow_steps() {
	kmod_reload_with hardware_version=2 reset_ms=700 start_ms=700 && kmod_do rc/send
}

endless_reset() {
	driver_unload && set_options hardware_version=2 reset_ms=600000 && dmesg -C &&
		modprobe erdma && wait_for 10 logged "cannot set up the firmware" &&
		logged "has not finished its reset" && ! find_device
}

pci_reset_ends_it() {
	set_options && pci_reset && wait_for 30 device_ready
}

endless_reset_in_recovery() {
	local old

	reload_with hardware_version=2 && old=$(device_index) && dmesg -C &&
		set_options hardware_version=2 reset_ms=600000 && netdev_unbind && netdev_bind &&
		wait_for 20 logged "cannot set up the firmware" && set_options hardware_version=2 &&
		comes_back "$old"
}

unconfirmed_reset() {
	local old

	reload_with confirms_reset=0 && old=$(device_index) && netdev_unbind && netdev_bind &&
		comes_back "$old"
}

no_qps() {
	driver_unload && set_options qp_blocks=0 && dmesg -C && modprobe erdma &&
		wait_for 10 logged "cannot set up the completion vectors" && reload_with
}

waits_for_netdev() {
	driver_unload && netdev_unbind && dmesg -C && modprobe erdma &&
		wait_for 10 logged "waiting for a netdev with the address 02:00:00:00:00:01" &&
		wait_for 10 model_is_empty 2>/dev/null && netdev_bind && wait_for 30 device_ready
}

# Four commands come before the device takes its netdev, besides one for each vector.
netdev_leaves_once_taken() {
	local vectors

	vectors=$(advertised num_comp_vectors) && driver_unload &&
		inject delay $((vectors + 5)) 2000 && modprobe erdma && wait_for 10 struck &&
		netdev_unbind && netdev_bind && wait_for 30 device_ready && kmod_use &&
		kmod_do rc/send
}

find_virtio || exit
check "the adapter is given the MTU at a load" mtu_is_sent
check "and after a recovery" mtu_is_sent_again
ip link set "$NETDEV" mtu 1500
check_if is_iwarp "TCP is tuned" is_tuned
check_if is_iwarp "also after a recovery" is_tuned_again
check_if is_iwarp "firmware may refuse that" works_untuned tuning=0
check_if is_iwarp "other firmware is not asked" works_untuned firmware_version=0x10203
check "hardware of version 1 is started without a reset" resets_at_load 1 0
check "that of version 2 is reset first" resets_at_load 2 1
check "a slow reset and a slow start are waited for" slow_steps
check "a reset that does not end fails the bring-up" endless_reset
check "the device comes after a PCI reset" pci_reset_ends_it
check "a recovery waits until a reset ends" endless_reset_in_recovery
check "hardware of version 1 need not confirm a reset" unconfirmed_reset
check "an adapter without QPs is refused" no_qps
check "also if it says so only when it is asked again" no_qps_after_all
check "the device waits for a missing netdev" waits_for_netdev
check "the netdev may leave late in the bring-up" netdev_leaves_once_taken
