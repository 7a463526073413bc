# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The manual's recipes for containers, and what Kubernetes' device plugins look for.
# For our drivers only.

# shellcheck source=tools/testing/guest/dcb.sh
. "$TREE/tools/testing/guest/dcb.sh"

vf_recipe=$TREE/Documentation/recipes/container-vf.sh
shared_recipe=$TREE/Documentation/recipes/container-shared.sh
run_recipe=$TREE/Documentation/recipes/container-run.sh

# inside NAMESPACE COMMAND...
inside() {
	"$run_recipe" "$1" "$DEV" nobody "${@:2}"
}

# has_node CLASS NAME: the plugins find a device's nodes by their files "ibdev".
has_node() {
	grep -qsx "$DEV" "/sys/class/infiniband_$1/$2"*/ibdev
}

plugins_find_it() {
	modprobe ib_umad && equal "$(ls "/sys/bus/pci/devices/$PCI/infiniband")" "$DEV" &&
		has_node verbs uverbs && has_node mad umad && test -c /dev/infiniband/rdma_cm
}

# Linux 6.1 makes that node for every port that takes MADs.
issm_is_as_documented() {
	if [[ $KERNEL == 6.1 ]]; then
		has_node mad issm
	else
		! has_node mad issm
	fi
}

# has_gid NAMESPACE ADDRESS
has_gid() {
	[[ $(ip netns exec "$1" ibv_devinfo -v -d "$DEV") == *"ffff:$2, RoCE v2"* ]]
}

listens_in() {
	[[ $(ip netns exec "$1" rdma resource show cm_id) == *LISTEN*:$PAIR_PORT* ]]
}

# pings SERVER-NAMESPACE CLIENT-NAMESPACE ADDRESS: with verified data.
pings() {
	local server ping=(timeout 60 rping -V -C 3 -S 60000 -a "$3" -p $((++PAIR_PORT)))

	wait_for 30 has_gid "$1" "$3" || return
	inside "$1" "${ping[@]}" -s &
	server=$!
	wait_for 30 listens_in "$1" && inside "$2" "${ping[@]}" -c && wait $server
}

is_confined() {
	matches "$(inside "$1" sh -c 'echo /dev/infiniband/*; id -un; grep CapEff /proc/self/status')" \
		'^/dev/infiniband/rdma_cm /dev/infiniband/uverbs[0-9]+.nobody.CapEff:.0+$'
}

# The server makes its queues and a region of 1 MiB before it waits for a client.
memlock_binds() {
	MEMLOCK=524288 refused "Couldn't register MR" \
		inside "$1" timeout 30 ibv_rc_pingpong -d "$DEV" -s 1048576 -r 16
}

pods_share_the_port() {
	"$shared_recipe" pod1 "$NETDEV" 198.51.100.1/24 &&
		"$shared_recipe" pod2 "$NETDEV" 198.51.100.2/24 &&
		wait_for 30 has_gid pod2 198.51.100.2 && pings pod1 pod2 198.51.100.1
}

pod_uses_an_ipvlan() {
	"$shared_recipe" pod3 "$NETDEV" 198.51.100.3/24 ipvlan && pings pod3 pod3 198.51.100.3
}

# remove_pods NAMESPACE...: a port cannot have a macvlan and an ipvlan at once.
remove_pods() {
	local pod

	for pod; do
		ip -n "$pod" link delete net1 && ip netns delete "$pod" || return
	done
}

bad_address_leaves_nothing() {
	refused 'prefix is expected' "$shared_recipe" pod4 "$NETDEV" nonsense ipvlan &&
		test ! -e /run/netns/pod4
}

# A namespace that has been deleted takes a moment to go.
vf_moves() {
	wait_for 60 "$vf_recipe" box "$NETDEV" "$ADDR/24" 104 2>/dev/null &&
		test ! -e "/sys/class/infiniband/$DEV"
}

vf_carries_marked_traffic() {
	local before

	before=$(counted sent.dscp.26) && pings box box "$ADDR" &&
		equal $(($(counted sent.dscp.26) - before)) "$RPING_REQUESTS"
}

neighbour_sees_nothing() {
	ip netns add other && refused 'sees no RDMA device' inside other true && ip netns delete other
}

vf_returns() {
	rmdir "/sys/kernel/config/rdma_cm/$DEV" && ip netns delete box &&
		wait_for 60 test -e "/sys/class/net/$NETDEV" -a -e "/sys/class/infiniband/$DEV" &&
		netdev_up && wait_for 30 device_ready && rping_pair "$ADDR" 3 1024
}

mount_configfs && modprobe -a macvlan ipvlan || exit
check "the plugins find one device, with uverbs, umad and rdma_cm" plugins_find_it
check "only Linux 6.1 has issm" issm_is_as_documented

check "shared: two containers connect through one port" pods_share_the_port
check "shared: a container has two nodes and no privilege" is_confined pod1
check "shared: the recipe for a VF explains why it cannot run" \
	refused netns_mode=0 "$vf_recipe" box "$NETDEV" "$ADDR/24"
remove_pods pod1 pod2
check "shared: a container connects through an ipvlan" pod_uses_an_ipvlan
check "shared: a bad address leaves no namespace" bad_address_leaves_nothing
remove_pods pod3

check "exclusive: the container takes the function from the host" vf_moves || exit
check "exclusive: it connects, with its type of service" vf_carries_marked_traffic
check "exclusive: it has two nodes and no privilege" is_confined box
check "exclusive: memlock limits its regions" memlock_binds box
check "exclusive: another container does not see the device" neighbour_sees_nothing
check "exclusive: the shared recipe explains why it cannot run" \
	refused 'exclusive mode' "$shared_recipe" pod1 lo 198.51.100.1/24
check "exclusive: the host gets the function back" vf_returns
wait_for 60 rdma system set netns shared 2>/dev/null
