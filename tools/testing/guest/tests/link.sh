# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The port follows its netdev, and carries traffic after each change.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

other=192.0.2.77 tagged=192.0.2.201

# has_gid ADDRESS NETDEV
has_gid() {
	find_gid "$1" &&
		holds "/sys/class/infiniband/$DEV/ports/1/gid_attrs/ndevs/$GID_INDEX" "$2"
}

lacks_gid() {
	! find_gid "$1"
}

# works_from ADDRESS NETDEV
works_from() {
	[[ $PROTO == iwarp ]] || wait_for 10 has_gid "$1" "$2" || return
	rping_pair "$1" 3 8192
}

goes_down() {
	ip link set "$NETDEV" down && wait_for 10 port_is DOWN
}

comes_up() {
	ip link set "$NETDEV" up && wait_for 30 device_ready && works_from "$ADDR" "$NETDEV"
}

second_address() {
	ip address add $other/32 dev "$NETDEV" && works_from $other "$NETDEV" &&
		ip address delete $other/32 dev "$NETDEV" && wait_for 10 lacks_gid $other
}

# erdma has no field for a tag, in an address or a completion, so sends none.
vlan() {
	ip link add link "$NETDEV" name vlan7 up type vlan id 7 &&
		ip address add $tagged/32 dev vlan7 && wait_for 10 has_gid $tagged vlan7 &&
		{ [[ $MODULE == erdma ]] || works_from $tagged vlan7; } &&
		ip link delete vlan7 && wait_for 10 lacks_gid $tagged
}

active_mtu_is() {
	[[ $(ibv_devinfo -d "$DEV") =~ active_mtu:[[:space:]]+$1 ]]
}

# mtu NETDEV-MTU RDMA-MTU
mtu() {
	ip link set "$NETDEV" mtu "$1" && wait_for 10 active_mtu_is "$2" &&
		wait_for 30 device_ready && works_from "$ADDR" "$NETDEV"
}

check "the port goes down with the link" goes_down
check "the port comes back with the link" comes_up
check "an added address works, and goes again" second_address
check_if is_roce "a VLAN is followed, and goes again" vlan
check "an MTU of 9000 gives 4096" mtu 9000 4096
check "an MTU of 1500 gives 1024" mtu 1500 1024
