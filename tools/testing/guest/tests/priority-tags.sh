# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# While DCB gives RoCE a priority, the bnxt_re of Linux 6.1 and 6.12 sends it with a
# priority tag, and that of 7.3 does not.  Linux's driver looks every 30 s.

# shellcheck source=tools/testing/guest/dcb.sh
. "$TREE/tools/testing/guest/dcb.sh"

# app add|del SELECTOR ENTRY
app() {
	dcb app "$1" dev "$NETDEV" "${@:2}"
}

tagged() {
	equal "$(requests_count sent.priority_tag)" "$RPING_REQUESTS"
}

untagged() {
	equal "$(requests_count sent.priority_tag)" 0
}

changes_reach() {
	(($(model get gid_changes) >= $1))
}

# changes_gids COMMAND...: each of the port's three GIDs is modified once.
changes_gids() {
	local wanted=$(($(model get gid_changes) + 3))

	"$@" && wait_for 60 changes_reach $wanted && equal "$(model get gid_changes)" $wanted
}

# changes_no_gid COMMAND...: our driver acts at once, so it has by the end of the command.
changes_no_gid() {
	local before

	before=$(model get gid_changes) && "$@" && equal "$(model get gid_changes)" "$before"
}

other_entries() {
	app add dgram-port-prio 4790:3 stream-port-prio 4791:3 && untagged &&
		dcb app flush dev "$NETDEV"
}

# gets_priority SELECTOR ENTRY
gets_priority() {
	changes_gids app add "$@" && tagged
}

loses_priority() {
	changes_gids app del "$@" && untagged
}

has_gid_for() {
	(find_gid "$1")
}

new_address_is_tagged() {
	local status=0

	ip address add 192.0.2.99/24 dev "$NETDEV" && wait_for 20 has_gid_for 192.0.2.99 &&
		PEER=192.0.2.99 tagged || status=1
	ip address del 192.0.2.99/24 dev "$NETDEV" && return $status
}

# The model fails a driver that modifies a GID's VLAN.
vlan_is_left_alone() {
	local status=0

	ip -batch - <<<"link add link $NETDEV name vlan7 up type vlan id 7
address add 198.51.100.7/24 dev vlan7" && wait_for 20 has_gid_for 198.51.100.7 &&
		changes_gids app del dgram-port-prio 4791:3 &&
		changes_gids app add dgram-port-prio 4791:3 && PEER=198.51.100.7 untagged || status=1
	ip link delete vlan7 && return $status
}

tagged_after() {
	"$@" && tagged
}

# Any event of DCB brings the next attempt, without the wait of 30 s.
refusal_is_retried() {
	local wanted=$(($(model get gid_changes) + 2))

	model fault fail 1 && app add dgram-port-prio 4791:3 &&
		wait_for 30 logged 'cannot turn priority tags on' && wait_for 30 changes_reach $wanted &&
		changes_gids app add dgram-port-prio 4790:3 && tagged &&
		changes_gids dcb app flush dev "$NETDEV"
}

never_tags() {
	app add dgram-port-prio 4791:3 ethtype-prio 0x8915:3 && untagged && driver_reload && untagged &&
		dcb app flush dev "$NETDEV"
}

if ! kernel_tags; then
	check "a priority brings no tag on this kernel" changes_no_gid never_tags
	exit
fi

check "without a priority for RoCE, nothing is tagged or modified" changes_no_gid other_entries
check "a priority for RoCE v2 brings the tag" gets_priority dgram-port-prio 4791:3
check "a new address starts with the tag" changes_no_gid new_address_is_tagged
check "the tag outlasts a reload" changes_no_gid tagged_after driver_reload
if is_ours; then
	check "the tag outlasts a recovery" changes_no_gid tagged_after recover
	check "a VLAN keeps its own tag" vlan_is_left_alone
fi
check "the tag goes with the priority" loses_priority dgram-port-prio 4791:3
if is_ours; then
	check "a priority for RoCE v1 brings it too" gets_priority ethtype-prio 0x8915:5
	check "and takes it away" loses_priority ethtype-prio 0x8915:5
	check "a modification that is refused is tried again" refusal_is_retried
fi
