# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# A command is answered late, or a GID's deletion is refused.  Nothing stays in the
# adapter without an owner, and every address gets its GIDs.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"
modprobe hca_test && faults_begin 2 || exit

ENETDOWN=100 ETIMEDOUT=110

# A driver waits 2 s longer than the timeout, and a caller that cannot sleep 8 s at most.
in_grace=$((COMMAND_TIMEOUT * 1000 + 700))
beyond_grace=$((COMMAND_TIMEOUT * 1000 + 3500))
# erdma does not outlive a reply that comes after the grace.
[[ $MODULE == erdma ]] && survivable=$in_grace || survivable=$beyond_grace
beyond_spin=$((survivable < 9500 ? survivable : 9500))

# Reading the port's counter would send a command, which the next fault could strike.
nothing_is_quarantined() {
	[[ $(<"/sys/kernel/debug/libhca/$PCI") == *$'\ndriver_quarantined_bytes: 0\n'* ]]
}

# leaves_nothing COMMAND...: afterwards the same device holds what it held before.
leaves_nothing() {
	local before index

	wait_for 10 rests commands 0.2 0 && before=$(model objects) && index=$(device_index) &&
		"$@" || return
	wait_for 5 objects_are "$before" 2>/dev/null ||
		fail "the adapter held ${before//$'\n'/,}; now $(model objects | paste -sd,)" ||
		return
	wait_for 5 nothing_is_quarantined && equal "$(device_index)" "$index" && port_is ACTIVE
}

# delayed N MS COMMAND...: the Nth command is that late.  Returns after its reply.
delayed() {
	local status=0 left

	inject delay "$1" "$2" && timed "${@:3}" && wait_for 5 struck || status=1
	left=$(($2 + 500 - ELAPSED_MS))
	((left <= 0)) || pause "$((left / 1000)).$((left % 1000 / 100))"
	return $status
}

# gives STEP ERRNO
gives() {
	kmod_do "doubt/$1" && equal "${REPLY%%$'\n'*}" "result $2"
}

# late N MS STEP ERRNO
late() {
	local status=0

	kmod_do doubt/open && leaves_nothing delayed "$1" "$2" gives "$3" "$4" || status=1
	kmod_do step/close && return $status
}

# gids_of ADDRESS: how many entries the port has for it, one for each RoCE version.
gids_of() {
	local gid index count=0

	# shellcheck disable=SC2086 # one argument for each octet
	printf -v gid '0000:0000:0000:0000:0000:ffff:%02x%02x:%02x%02x' ${1//./ }
	for index in {0..15}; do
		! holds "/sys/class/infiniband/$DEV/ports/1/gids/$index" "$gid" || ((++count))
	done
	echo $count
}

# has_gids ADDRESS COUNT
has_gids() {
	(($(gids_of "$1") == $2))
}

add() {
	ip address add "$1/32" dev "$NETDEV"
}

remove() {
	ip address del "$1/32" dev "$NETDEV" && wait_for 10 has_gids "$1" 0
}

gets_gids() {
	wait_for 5 has_gids "$1" "$(gids_of "$ADDR")"
}

# serves ADDRESS [COMMAND...]: after COMMAND has added it, the address carries traffic.
# It is removed in any case.
serves() {
	local status=0

	"${@:2}" add "$1" && gets_gids "$1" && kmod_set addr "$1" &&
		kmod_do rc/both_ways ud/ipv4 || status=1
	kmod_use && remove "$1" && return $status
}

# after_refusal ADDRESS NEXT-ADDRESS
after_refusal() {
	add "$1" && gets_gids "$1" && inject fail 1 && remove "$1" && wait_for 5 struck &&
		serves "$2"
}

# during_delete ADDRESS: a verb asks for the GID while its deletion awaits the reply.
during_delete() {
	local status=0

	add "$1" && gets_gids "$1" && kmod_set addr "$1" && kmod_do doubt/open &&
		gives ah_from_held_gid 0 && inject delay 1 1500 &&
		ip address del "$1/32" dev "$NETDEV" && wait_for 5 struck &&
		gives ah_from_held_gid $ENETDOWN || status=1
	kmod_do step/close && kmod_use && wait_for 10 has_gids "$1" 0 && return $status
}

answers_out_of_order() {
	[[ $MODULE == bnxt_re ]] || because "erdma's firmware answers no command while one is late"
}

check "an address whose GID is slow gets it" \
	leaves_nothing serves 192.0.2.71 delayed 1 $in_grace
check "an address gets a GID again after a refused delete" \
	leaves_nothing after_refusal 192.0.2.72 192.0.2.72
check "so does another, and the stale entry goes" \
	leaves_nothing after_refusal 192.0.2.73 192.0.2.74
check "callers that cannot sleep leave no address handle" \
	late 2 $beyond_spin atomic_ahs $ETIMEDOUT

check_if answers_out_of_order "a call whose reply is slow succeeds" late 1 $in_grace cq 0
for kind in cq qp srq mr ah; do
	check_if answers_out_of_order "the ${kind^^} of a call that has timed out is destroyed" \
		late 1 $beyond_grace $kind $ETIMEDOUT
done
check_if answers_out_of_order "an address whose GID has timed out gets it" \
	leaves_nothing serves 192.0.2.75 delayed 1 $beyond_grace
check_if answers_out_of_order "no command names a GID that is being deleted" \
	leaves_nothing during_delete 192.0.2.76
