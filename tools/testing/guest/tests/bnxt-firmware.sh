# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Firmware that Linux's driver does not survive, so that no profile can have it.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"
# shellcheck source=tools/testing/guest/bnxt-settings.sh
. "$TREE/tools/testing/guest/bnxt-settings.sh"
# shellcheck source=tools/testing/guest/options.sh
. "$TREE/tools/testing/guest/options.sh"

# with NAME=VALUE COMMAND...: the driver works on such firmware, and COMMAND passes.
with() {
	reload_with "$1" && rping_pair "$ADDR" 3 8192 && "${@:2}"
}

is_not_paced() {
	[[ $(figure 'QP Watermark') ]] && equal "$(figure 'DB Pacing Alerts')" ""
}

has_pacing() {
	model_offers pacing || because "the firmware offers no pacing"
}

# While the interface is down, Ethernet's blocks of counters are free for anyone to take.
leaves_ethernet_its_blocks() {
	driver_unload && set_options && ip link set "$NETDEV" down && modprobe "$MODULE" &&
		wait_for 30 find_device_while_down && netdev_up && wait_for 30 device_ready &&
		rping_pair "$ADDR" 3 8192
}

find_device_while_down() {
	compgen -G "/sys/bus/pci/devices/$PCI/infiniband/*" >/dev/null
}

check "the driver loads without the function's configuration" \
	with refuses_configuration=1 passes hca-verbs no-sniffer.refused
check_if has_pacing "a FIFO register in another address space is left alone" \
	with fifo_answer=2 is_not_paced
check_if has_pacing "a FIFO register that reads as full is ignored" with fifo_answer=3 is_not_paced
check_if has_pacing "a refusal to describe the FIFO is survived" with fifo_answer=4 is_not_paced
check "Ethernet comes up after the driver has loaded" leaves_ethernet_its_blocks
