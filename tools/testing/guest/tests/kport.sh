# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Addresses, VLANs, the MTU and the link change under a kernel user.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
modprobe hca_test && kmod_use || exit

# saw EVENT: the device has reported it since the last call of forget.
saw() {
	kmod_do step/events && SEEN+=$REPLY && [[ $SEEN == *"event: $1"* ]]
}

forget() {
	kmod_do step/events && SEEN=
}

gid_gone() {
	! find_gid "$1"
}

# carries ADDRESS: traffic works from this address.
carries() {
	kmod_set addr "$1" && kmod_do rc/both_ways cm/private_data &&
		{ [[ $PROTO == iwarp ]] || kmod_do ud/ipv4; }
}

# on_address ADDRESS NETDEV
on_address() {
	[[ $PROTO == iwarp ]] || forget || return
	ip address add "$1/32" dev "$2" || return
	if [[ $PROTO == roce ]]; then
		wait_for 10 find_gid "$1" && wait_for 10 saw "GID changed" &&
			kmod_do step/close || return
	fi
	carries "$1" && ip address del "$1/32" dev "$2" && wait_for 10 gid_gone "$1"
}

on_vlan() {
	local status=0

	modprobe 8021q && ip link add link "$NETDEV" name kport up type vlan id 77 || return
	on_address 192.0.2.177 kport || status=1
	ip link del kport && return $status
}

link_follows() {
	forget && ip link set "$NETDEV" down &&
		wait_for 10 saw "port error" && port_is DOWN &&
		forget && ip link set "$NETDEV" up &&
		wait_for 20 saw "port active" && wait_for 10 device_ready &&
		kmod_do step/close && carries "$ADDR"
}

# active_mtu NETDEV-MTU RDMA-MTU
active_mtu() {
	ip link set "$NETDEV" mtu "$1" && wait_for 20 device_ready &&
		matches "$(ibv_devinfo -d "$DEV")" "active_mtu:[[:space:]]+$2 " &&
		kmod_set addr "$ADDR" && kmod_do rc/send
}

mtu_follows() {
	active_mtu 9000 4096 && active_mtu 1500 1024
}

# Without it, the CM cannot match a request to its GID.
completions_carry_vlan() {
	[[ $MODULE != erdma ]] || because "erdma's completions carry no VLAN"
}

check "an added address works, and a removed one is gone" on_address 192.0.2.166 "$NETDEV"
check_if "is_roce completions_carry_vlan" "a VLAN works" on_vlan
check "port state and events follow the link" link_follows
check "the active MTU follows the netdev" mtu_follows
kmod_do step/close
