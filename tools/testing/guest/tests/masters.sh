# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The netdev is the port of a bond or a bridge, which has the address.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

UPPER_ADDR=198.51.100.1
read -r mac <"/sys/class/net/$NETDEV/address"
modprobe bonding max_bonds=0 && modprobe bridge || exit

# serves NETDEV ADDRESS
serves() {
	if is_iwarp; then
		[[ $(rdma link show "$DEV/1") == *"ACTIVE"*"netdev $1 " ]]
	else
		port_is ACTIVE && (find_gid "$2")
	fi
}

# enslave PORT MASTER TYPE...
enslave() {
	ip -batch - <<-END
		link add $2 type ${*:3}
		link set $1 down
		link set $1 master $2
		link set $2 address $mac
		link set $1 up
		link set $2 up
	END
}

# works_on NETDEV
works_on() {
	ip address add $UPPER_ADDR/24 dev "$1" && wait_for 60 serves "$1" $UPPER_ADDR &&
		rping_pair $UPPER_ADDR 3 4000
}

# The connection stays in this guest, so it arrives from the netdev that has the address.
wildcard_listener_works() {
	pair cm "-s -a 0.0.0.0" "-c -a $UPPER_ADDR" rping -V -C 3
}

works_after_reload() {
	driver_unload && modprobe "$MODULE" && wait_for 60 test -d "/sys/class/infiniband/$DEV" &&
		udev_settle && wait_for 60 serves "$1" $UPPER_ADDR && rping_pair $UPPER_ADDR 3 4000
}

# Deleting a netdev waits until nothing refers to it.
port_works_without() {
	local master

	for master; do
		ip link delete "$master" || return
	done
	ip link set "$NETDEV" up && wait_for 60 serves "$NETDEV" "$ADDR" && wait_for 60 device_ready &&
		rping_pair "$ADDR" 3 4000
}

enslave "$NETDEV" bond0 bond mode active-backup miimon 100 || exit
check "an address on a bond" works_on bond0
check "a listener on every address has it too" wildcard_listener_works
check "also if the driver is loaded under the bond" works_after_reload bond0
ip address flush dev bond0 && enslave bond0 br0 bridge || exit
check "an address on a bridge over that bond" works_on br0
check "the port works when both have gone" port_works_without br0 bond0

enslave "$NETDEV" br0 bridge || exit
check "an address on a bridge" works_on br0
check "the port works when that has gone" port_works_without br0
