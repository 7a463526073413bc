# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The upsets of a storm.  Each starts something and returns, so that they overlap,
# and calm_down ends them all.  Only the main shell talks to the model or uses RANDOM.

# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"

# A round takes at most one upset from each kind.  A name that is repeated is likelier.
if [[ $MODULE == erdma ]]; then
	KINDS=("reset" "link_down mtu unbind")
else
	# bnxt_en does not listen for a PCI reset.
	KINDS=("crash crash restart restart crash_in_restart" "link_down mtu")
fi
KINDS+=("pause" "slow late" "address address6 new_address")

read -r USUAL_MTU <"/sys/class/net/$NETDEV/mtu"
NEW_ADDR=198.51.100.1/24
# The seconds that a recovery may take.  The debug kernel is some ten times slower.
PATIENCE=90
[[ -z $DEBUG_KERNEL ]] || PATIENCE=300

upsets_begin() {
	HOLD_MS=500 NEW_DEVICE='' ANNOUNCED=0 UNBOUND='' BACKGROUND=()
}

pause_ms() {
	local seconds

	printf -v seconds %d.%03d $(($1 / 1000)) $(($1 % 1000))
	pause "$seconds"
}

# hold MS: the round lasts at least so much longer.
hold() {
	((HOLD_MS > $1)) || HOLD_MS=$1
}

# The longer the timeout, the more seldom a round waits for it.
seldom() {
	((RANDOM % (COMMAND_TIMEOUT / 2 + 2) == 0))
}

# outlast MORE: set MS to the timeout and so many milliseconds more.
outlast() {
	MS=$((COMMAND_TIMEOUT * 1000 + $1))
}

in_background() {
	"$@" &
	BACKGROUND+=($!)
}

# A netdev that is being reset or unbound may refuse.  Ethernet is not on trial here.
change_network() {
	ip "$@" 2>/dev/null || echo "#   refused: ip $*"
}

netdev_is_up() {
	local flags up=1

	read -r flags <"/sys/class/net/$NETDEV/flags" && ((flags & up))
}

ethernet_is_at_rest() {
	! netdev_is_up || (($(model get restarting) == 0))
}

# ethernet_has_polled COUNT
ethernet_has_polled() {
	! netdev_is_up || (($(model get port_polls) >= $1))
}

# Closing the netdev in the middle of bnxt_en's own reset, as a change of the MTU does
# too, leaves Ethernet down until that driver is reloaded, whatever RDMA does.  So such
# a change waits, and meets the RDMA device's recovery instead.
await_ethernet() {
	((ANNOUNCED)) || return 0
	wait_for "$PATIENCE" ethernet_is_at_rest || return
	# bnxt_en may act on a second announcement after its next poll of the port.  It
	# then finds no reset, and closes the netdev.
	if ((ANNOUNCED > 1)); then
		wait_for "$PATIENCE" ethernet_has_polled $(($(model get port_polls) + 2)) || return
	fi
	ANNOUNCED=0
}

upset_pause() {
	MS=$((200 + RANDOM % 1300))
	! seldom || outlast 3000
	echo "#   pause of $MS ms"
	hold "$MS" && model fault pause
}

upset_slow() {
	MS=$((5 + RANDOM % 60))
	echo "#   each command takes $MS ms"
	hold 1000 && model fault slow "$MS"
}

# An overdue reply comes in the 2 s of grace, or after them.
upset_late() {
	local nth=$((1 + RANDOM % 5))

	MS=$((200 + RANDOM % 1300))
	! seldom || outlast $((RANDOM % 3000))
	echo "#   reply $nth is $MS ms late"
	hold "$MS" && model fault delay $nth "$MS"
}

upset_reset() {
	echo "#   PCI reset"
	NEW_DEVICE=1
	in_background pci_reset
}

upset_crash() {
	echo "#   firmware crash"
	NEW_DEVICE=1 ANNOUNCED=$((ANNOUNCED + 1))
	model firmware crash
}

# bnxt_en misses the announcement if its netdev is down, and then nothing restarts.
upset_restart() {
	echo "#   planned firmware restart"
	ANNOUNCED=$((ANNOUNCED + 1))
	model firmware restart
}

upset_crash_in_restart() {
	upset_restart && pause_ms $((1 + RANDOM % 50)) && upset_crash
}

upset_link_down() {
	echo "#   netdev down"
	await_ethernet && change_network link set "$NETDEV" down
}

upset_mtu() {
	local mtu=$((1280 + RANDOM % 3000))

	echo "#   MTU $mtu"
	await_ethernet && change_network link set "$NETDEV" mtu $mtu
}

upset_unbind() {
	echo "#   netdev unbound"
	NEW_DEVICE=1 UNBOUND=1
	in_background netdev_unbind
}

upset_address() {
	echo "#   IPv4 address removed"
	change_network address del "$ADDR/24" dev "$NETDEV"
}

upset_address6() {
	echo "#   IPv6 address removed"
	change_network address del "$ADDR6/64" dev "$NETDEV"
}

upset_new_address() {
	echo "#   address added"
	change_network address add $NEW_ADDR dev "$NETDEV"
}

# upset_some COUNT: upsets of so many kinds, in a seeded order and at seeded moments.
upset_some() {
	local left=("${KINDS[@]}") names at count=$1

	while ((count--)); do
		at=$((RANDOM % ${#left[@]}))
		read -ra names <<<"${left[at]}"
		left=("${left[@]:0:at}" "${left[@]:at+1}")
		"upset_${names[RANDOM % ${#names[@]}]}" && pause_ms $((100 + RANDOM % 400)) || return
	done
	pause_ms "$HOLD_MS"
}

# replaced_if_due OLD-INDEX: some upsets cannot leave the old device in place.
replaced_if_due() {
	[[ -z $NEW_DEVICE ]] || device_is_not "$1"
}

restore_network() {
	ip -batch - <<-END
		link set $NETDEV mtu $USUAL_MTU
		link set $NETDEV up
		address replace $NEW_ADDR dev $NETDEV
		address del $NEW_ADDR dev $NETDEV
		address replace $ADDR/24 dev $NETDEV
		address replace $ADDR6/64 dev $NETDEV
	END
}

# The firmware must be answering again.
calm_down() {
	local pid

	for pid in "${BACKGROUND[@]}"; do
		wait "$pid" || return
	done
	[[ -z $UNBOUND ]] || netdev_bind || return
	await_ethernet && wait_for 60 restore_network
}
