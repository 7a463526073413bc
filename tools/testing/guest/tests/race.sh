# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Kernel threads, user threads and processes that get killed make, use and destroy
# objects and connections at once, while addresses and the link change.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/seeded.sh
. "$TREE/tools/testing/guest/seeded.sh"
modprobe -a hca_test 8021q && kmod_use || exit

export RACING=$SCRATCH/racing
read -r mtu <"/sys/class/net/$NETDEV/mtu"

# Each change of the network, and its undoing.
changes=(
	"address del $ADDR/24 dev $NETDEV" "address add $ADDR/24 dev $NETDEV"
	"address del $ADDR6/64 dev $NETDEV" "address add $ADDR6/64 dev $NETDEV nodad"
	"link set $NETDEV down" "link set $NETDEV up"
	"link set $NETDEV mtu 2500" "link set $NETDEV mtu $mtu"
	"link add link $NETDEV name race up type vlan id 55" "link del race"
)

# change INDEX
# It holds the RTNL.  With a fair share of a slow CPU, it would hold it for so long
# that the kernel reports its waiters as hung.
change() {
	nice -n -20 ip -batch - <<<"${changes[$1]}"
}

# Every change comes once in a round, in an order that the seed decides.
upset_network() {
	local count=$((${#changes[@]} / 2)) round i at

	for ((round = 0; round < 2 * EFFORT; round++)); do
		for ((i = 0, at = RANDOM; i < count; i++, at += 1 + round % (count - 1))); do
			change $((at % count * 2)) && pause "0.$((RANDOM % 4))" &&
				change $((at % count * 2 + 1)) && pause "0.$((RANDOM % 6))" || return
		done
	done
}

with_processes() {
	local -A pids
	local name status=0

	: >"$RACING"
	for name in objects killed; do
		hca-verbs race.$name >"$SCRATCH/race.$name" &
		pids[$name]=$!
	done
	"$@" || status=1
	rm "$RACING"
	for name in objects killed; do
		check "hca-verbs race.$name" collect "${pids[$name]}" "$SCRATCH/race.$name" ||
			status=1
	done
	return $status
}

before=$(held)
check "every request completes while the network changes" \
	impatiently racing with_processes upset_network
check "the device works afterwards" device_works
check "nothing has leaked" nothing_leaked "$before"
