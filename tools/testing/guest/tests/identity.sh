# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# After a recovery the device is as its administrator left it.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"
# shellcheck source=tools/testing/guest/bnxt-settings.sh
. "$TREE/tools/testing/guest/bnxt-settings.sh"
faults_begin || exit

read -r usual_mtu <"/sys/class/net/$NETDEV/mtu"
usual_congestion=()

adapter_mtu_is() {
	[[ $(model get mtu) == "$1" ]]
}

set_congestion() {
	local setting file value

	for setting in "${CC_SETTINGS[@]}"; do
		IFS=: read -r file _ value <<<"$setting"
		usual_congestion+=("$file:$(<"$DEBUGFS/cc_config/$file")")
		put "cc_config/$file" "$value" || return
	done
}

congestion_is_kept() {
	local setting file name value

	for setting in "${CC_SETTINGS[@]}"; do
		IFS=: read -r file name value <<<"$setting"
		equal "$file $(model get "cc.$name") $(<"$DEBUGFS/cc_config/$file")" \
			"$file $value $value" || return
	done
}

coalescing_is_kept() {
	holds "$DEBUGFS/cq_coal_cfg/buf_maxtime" 447 &&
		new_cq_coalesces '447 | 17 << 9 | 30 << 14'
}

describe() {
	printf %s "$1" >"/sys/class/infiniband/$DEV/node_desc"
}

is_described() {
	equal "$(<"/sys/class/infiniband/$DEV/node_desc")" "$1"
}

moderation_is_kept() {
	[[ $(rdma -d dev show "$DEV") == *"adaptive-moderation on"* ]]
}

customise() {
	rdma dev set "$DEV" name storage0 && find_device &&
		rdma dev set "$DEV" adaptive-moderation on || return
	if [[ $MODULE == erdma ]]; then
		ip link set "$NETDEV" mtu 2500 && wait_for 10 adapter_mtu_is 2500
	else
		set_congestion && { [[ $ADAPTER != bnxt-p7 ]] || coalesce 447 17 30 0; }
	fi
}

# The reload at the end of the test undoes the rest.
restore() {
	local setting

	for setting in "${usual_congestion[@]}"; do
		put "cc_config/${setting%:*}" "${setting#*:}" || return
	done
	ip link set "$NETDEV" mtu "$usual_mtu"
}

# The mode can change only while there is no other namespace, not even a dying one.
mode() {
	wait_for 30 rdma system set netns "$1" 2>/dev/null
}

index_in_box() {
	local line

	line=$(ip netns exec box rdma dev show) && echo "${line%%:*}"
}

# recovered_anywhere OLD-INDEX
recovered_anywhere() {
	local index

	index=$(index_in_box)$(device_index) && [[ $index && $index != "$1" ]]
}

recovers_in_box() {
	local old

	old=$(device_index) && rdma dev set "$DEV" netns box && reset_adapter &&
		wait_for 40 recovered_anywhere "$old" || return
	[[ $(index_in_box) ]] || fail "the new device is in the initial namespace"
}

# A driver that remembers the namespace must not keep it alive.
box_ends() {
	ip netns delete box && wait_for 30 device_ready && mode shared && recover
}

registers_in_namespaces() {
	[[ $KERNEL != @(6.1|6.12) ]] ||
		because "this kernel's ib_core puts every new device in the initial namespace"
}

check "the device takes a description" describe "rack 7, row 2"
check "it takes a name and settings" customise && check "it recovers" recover || exit
check "the name is kept" equal "$DEV" storage0
check "the description is kept" is_described "rack 7, row 2"
check "adaptive moderation is kept" moderation_is_kept
check_if is_erdma "the adapter's MTU is kept" wait_for 5 adapter_mtu_is 2500
# The settings may reach the firmware a moment after the device has appeared.
[[ $MODULE == erdma ]] || wait_for 3 congestion_is_kept 2>/dev/null
check_if is_bnxt_re "congestion control is kept" congestion_is_kept
check_if is_p7 "CQ coalescing is kept" coalescing_is_kept
restore || exit

if registers_in_namespaces; then
	mode exclusive && ip netns add box || exit
fi
check_if registers_in_namespaces "the network namespace is kept" recovers_in_box
check_if registers_in_namespaces "the host gets the device back when the namespace ends" box_ends
