# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The netdev is renamed, and moves to a container with or without the RDMA device.
# For our drivers only.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

read -r ifindex <"/sys/class/net/$NETDEV/ifindex"
name=$NETDEV

# inside COMMAND...: also a function of lib.sh, pair.sh or this script.
inside() {
	ip netns exec box bash -c ". $TREE/tools/testing/guest/lib.sh
		. $TREE/tools/testing/guest/pair.sh
		\"\$@\"" inside "$@"
}

configure() {
	ip -batch - <<-END
		link set lo up
		link set $NETDEV up
		address replace $ADDR/24 dev $NETDEV
		address replace $ADDR6/64 dev $NETDEV nodad
	END
}

# Verbs and rdma_cm, from a process that has no privilege over the host.
carries_traffic() {
	local output

	wait_for 30 device_ready || return
	output=$(unshare --user --map-root-user --pid --fork \
		hca-verbs rc.read cm.disconnect cm.ipv6) || fail "$output"
}

settle_in() {
	configure && carries_traffic
}

move_netdev() {
	ip link set "$NETDEV" netns box
}

has_device() {
	[[ -e /sys/class/infiniband/$DEV ]]
}

export -f configure carries_traffic settle_in move_netdev has_device

# The netdev's index is taken in the box, so that a move changes it.
make_box() {
	ip netns add box && ip -n box link add squatter index "$ifindex" type dummy
}

# The kernel returns what a namespace held when that ends.
box_ends() {
	ip netns delete box && wait_for 60 test -e "/sys/class/net/$NETDEV" &&
		wait_for 60 has_device && settle_in
}

rename_to() {
	ip -batch - <<-END || return
		link set $NETDEV down
		link set $NETDEV name $1
	END
	NETDEV=$1
	configure && wait_for 30 device_ready
}

renamed() {
	rename_to storage0 && carries_traffic &&
		matches "$(rdma link show "$DEV/1")" 'netdev storage0' && rename_to "$name"
}

# A device without an address of the namespace is of no use to its rdma_cm.
cannot_bind() {
	! timeout 20 rping -s -a "$ADDR" 2>"$SCRATCH/refusal" &&
		matches "$(<"$SCRATCH/refusal")" rdma_bind_addr
}

port_is_taken_in_box_only() {
	wait_for 30 inside tcp_listens_on "$1" && ! tcp_listens_on "$1"
}

# shellcheck disable=SC2317 # called through inside
tcp_listens_on() {
	PAIR_PORT=$1 tcp_listens
}
export -f tcp_listens_on

# rdma_cm makes its listeners afresh for a new device, from the driver's own task.
listener_stays_in_box() {
	local server status=0

	ip netns exec box rping -s -a 0.0.0.0 -p 18700 &>/dev/null &
	server=$!
	port_is_taken_in_box_only 18700 && driver_unload && driver_load &&
		port_is_taken_in_box_only 18700 || status=1
	kill $server
	wait $server
	return $status
}

server_listens() {
	[[ $(rdma resource show cm_id) == *LISTEN*:18701* ]]
}

# An iWARP connection ends when the netdev leaves its namespace.
hand_over() {
	if [[ $PROTO == iwarp ]]; then
		subtest hca-verbs netns.netdev-leaves
	else
		move_netdev
	fi
}

early_server_is_reached() {
	local server

	ip netns exec box timeout 120 rping -s -a 0.0.0.0 -p 18701 -C 2 -V &>/dev/null &
	server=$!
	if ! { wait_for 30 server_listens && hand_over && inside settle_in &&
		inside timeout 60 rping -c -a "$ADDR" -p 18701 -C 2 -V; }; then
		kill $server
	fi
	wait $server
}

# The mode can change only while there is no other namespace, not even a dying one.
mode() {
	wait_for 60 rdma system set netns "$1" 2>/dev/null
}

device_moves() {
	! inside has_device && move_netdev && rdma dev set "$DEV" netns box &&
		! has_device && inside settle_in
}

modprobe dummy numdummies=0 || exit
check "a renamed netdev is followed" renamed || exit

make_box || exit
check "shared: a container sees the device" inside has_device
check_if is_iwarp "shared: a listener keeps to its namespace" listener_stays_in_box
check "shared: a container gets the netdev, and its server is reached" early_server_is_reached
check "shared: the host has lost the address" cannot_bind
check "shared: the host gets the netdev back" box_ends || exit

mode exclusive && make_box || exit
check "exclusive: a container gets the device for itself" device_moves
check "exclusive: the host gets both back" box_ends
mode shared
