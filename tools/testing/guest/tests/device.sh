# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# How the device presents itself to the usual tools.  This changes nothing.

sysfs=/sys/class/infiniband/$DEV

devinfo_agrees() {
	local info transport=InfiniBand

	[[ $PROTO == iwarp ]] && transport=iWARP
	info=$(ibv_devinfo -v -d "$DEV") &&
		matches "$info" "transport:[[:space:]]+$transport" &&
		matches "$info" "node_guid:[[:space:]]+$(<"$sysfs/node_guid")" &&
		matches "$info" 'max_qp:[[:space:]]+[1-9]' &&
		matches "$info" PORT_ACTIVE && matches "$info" 'link_layer:[[:space:]]+Ethernet'
}

# The GUID is the EUI-64 of the port's MAC address.
guid_follows_mac() {
	local mac

	IFS=: read -ra mac <"/sys/class/net/$NETDEV/address"
	equal "$(<"$sysfs/node_guid")" "$(printf '%02x%s:%sff:fe%s:%s%s' \
		$((0x${mac[0]} ^ 2)) "${mac[@]:1}")"
}

counters_are_numbers() {
	local file value files=("$sysfs"/ports/1/hw_counters/*)

	# One of the files is the core's "lifespan".
	((${#files[@]} > 1)) || fail "there are no counters" || return
	for file in "${files[@]}"; do
		read -r value <"$file" && matches "$value" '^[0-9]+$' || return
	done
}

# Every RoCE port has a QP 1, which the core's MAD layer owns.
resources_are_listed() {
	matches "$(rdma resource show "$DEV")" 'pd [0-9]+ cq [0-9]+ qp [0-9]+' || return
	[[ $PROTO == iwarp ]] ||
		matches "$(rdma resource show qp link "$DEV/1")" 'lqpn 1 type GSI state RTS'
}

check "rdma link shows the port and its netdev" \
	matches "$(rdma link show "$DEV/1")" "state ACTIVE physical_state LINK_UP netdev $NETDEV"
check "rdma dev shows the node type" matches "$(rdma dev show "$DEV")" \
	"node_type $([[ $PROTO == iwarp ]] && echo rnic || echo ca) "
check "rdma resource lists the core's objects" resources_are_listed
check "ibv_devinfo agrees with sysfs" devinfo_agrees
check "the node GUID comes from the MAC address" guid_follows_mac
check_if is_adapter "each hardware counter is one number" counters_are_numbers
check_if "is_adapter is_ours" "sysfs leads to the PCI function" \
	test "$sysfs/device" -ef "/sys/bus/pci/devices/$PCI"
check_if "is_adapter is_ours" "modinfo shows the version" \
	equal "$(modinfo -F version "$MODULE")" "$(<"$TREE/VERSION")"
check_if "is_adapter is_ours" "the loaded module is that version" \
	holds "/sys/module/$MODULE/version" "$(<"$TREE/VERSION")"
