# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# One RDMA device serves the bond of an adapter's two ports, and follows that bond.
#
# For our bnxt_re only, with "--ports 2".

# shellcheck source=tools/testing/guest/bond.sh
. "$TREE/tools/testing/guest/bond.sh"
# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

port_file() {
	echo "$(<"/sys/class/infiniband/$DEV/ports/1/$1")"
}

gigabits() {
	local rate

	rate=$(port_file rate) && echo "${rate%% *}"
}

is_off_by_default() {
	bond_join active-backup && wait_for 30 is_separate "the module parameter link_aggregation is off"
}

# vlan_works NETDEV: on a new VLAN 7.
vlan_works() {
	ip link add link "$1" name vlan7 up type vlan id 7 && ip address add 198.51.100.1/24 dev vlan7 &&
		(wait_for 30 find_gid 198.51.100.1) && rping_pair 198.51.100.1 3 4000
}

port_keeps_its_vlan() {
	local status=0

	vlan_works "${MEMBERS[0]}" || status=$?
	ip link delete vlan7 && return $status
}

serves_the_bond() {
	wait_for 60 is_aggregated && matches "$(rdma link show "$DEV/1")" 'ACTIVE.*netdev bond0' &&
		rping_pair "$ADDR" 3 4000
}

has_default_gid() {
	holds "/sys/class/infiniband/$DEV/ports/1/gid_attrs/ndevs/0" bond0
}

# ib_core deletes the bond's GIDs at a failover, and adds them again.
fails_over() {
	active_ports_become 1 && cable 0 down && active_ports_become 2 && wait_for 30 has_default_gid &&
		wait_for 30 find_gid "$ADDR" && rping_pair "$ADDR" 3 4000 && cable 0 up
}

follows_the_administrator() {
	wait_for 30 ip link set bond0 type bond active_slave "${MEMBERS[0]}" 2>/dev/null &&
		active_ports_become 1
}

has_heard() {
	[[ $(<"$SCRATCH/events") == *$1* ]]
}

reports_its_link() {
	local watcher status=0

	: >"$SCRATCH/events"
	stdbuf -oL ibv_asyncwatch -d "$DEV" >>"$SCRATCH/events" &
	watcher=$!
	wait_for 30 has_heard 'async event FD' && cable 0 down && cable 1 down &&
		wait_for 30 port_is DOWN && wait_for 30 has_heard PORT_ERR && active_ports_become 0 &&
		cable 1 up && wait_for 30 has_heard 'PORT_ERR*PORT_ACTIVE' && active_ports_become 2 ||
		status=$?
	kill $watcher
	wait $watcher
	cable 0 up && return $status
}

gids_are() {
	[[ $(model objects) == *"gid $1"* ]]
}

vlan_comes_and_goes() {
	local before

	[[ $(model objects) =~ gid\ ([0-9]+) ]] && before=${BASH_REMATCH[1]} && vlan_works bond0 &&
		! gids_are "$before" && ip link delete vlan7 && wait_for 30 gids_are "$before"
}

# gids_with_churn_are COUNT: another address comes and goes at each attempt.
gids_with_churn_are() {
	ip address add 192.0.2.98/24 dev bond0 && (wait_for 10 find_gid 192.0.2.98) &&
		ip address del 192.0.2.98/24 dev bond0 && gids_are "$1"
}

churn_keeps_no_gid() {
	local before

	[[ $(model objects) =~ gid\ ([0-9]+) ]] && before=${BASH_REMATCH[1]} &&
		ip address add 192.0.2.99/24 dev bond0 && (wait_for 30 find_gid 192.0.2.99) &&
		gids_with_churn_are $((before + 2)) && ip address del 192.0.2.99/24 dev bond0 &&
		wait_for 20 gids_with_churn_are $((before + 1))
}

has_both_speeds() {
	[[ $(gigabits) == $((2 * PORT_GIGABITS)) ]]
}

changes_mode() {
	bond_leave && bond_join balance-xor && wait_for 60 is_aggregated && active_ports_become 3 &&
		model_says lag.mode "$(is_p7 && echo 3 || echo 1)" && wait_for 30 has_both_speeds
}

# counts FILE LEAST
counts() {
	(($(port_file "$1") >= $2))
}

# All of the traffic goes through port 1, which the adapter counts apart.
counts_the_second_port() {
	local file bytes=$((20 * 60000))
	local -A least=([hw_counters/tx_bytes]=$bytes [hw_counters/tx_roce_only_bytes]=$bytes
		[counters/port_xmit_data]=$((bytes / 4)))

	cable 0 down && active_ports_become 2 && rping_pair "$ADDR" 20 60000 || return
	for file in "${!least[@]}"; do
		wait_for 10 counts "$file" "${least[$file]}" || return
	done
	cable 0 up && active_ports_become 3
}

# The first command that the link's change causes is refused.
repeats_a_refused_change() {
	local faults

	faults=$(model get faults) && model fault fail 1 && cable 1 down &&
		wait_for 30 model_says lag.command.active 1 && model_says faults $((faults + 1)) &&
		cable 1 up && active_ports_become 3
}

survives_a_crash() {
	local old

	old=$(device_index) && model firmware crash && wait_for 90 device_is_not "$old" &&
		serves_the_bond && active_ports_become 3
}

unloads_and_returns() {
	driver_unload && model_is_empty && model_says lag.enabled 0 &&
		modprobe bnxt_re link_aggregation=1 && serves_the_bond
}

ports_return() {
	bond_delete && wait_for 60 is_separate && wait_for 60 device_ready && rping_pair "$ADDR" 3 4000
}

# That bnxt_en reserves no block of counters for the second port, and the model insists on it.
old_kernel_is_refused() {
	wait_for 60 is_separate "the firmware has refused it" && logged 'cannot aggregate the links: -ENOSPC' &&
		wait_for 60 device_ready && rping_pair "$ADDR" 3 4000 &&
		matches "$("$TREE/tools/hca-doctor/hca-doctor")" 'use Linux 6.10 or later'
}

PORT_GIGABITS=$(gigabits)
trap bond_end EXIT
check "a bond is not aggregated by default" is_off_by_default
check "a VLAN on one of its ports works" port_keeps_its_vlan
aggregation_set 1
if [[ $KERNEL == 6.1 ]]; then
	check "on Linux 6.1, each port keeps a device that works" old_kernel_is_refused
	exit
fi
check "with the parameter, one device serves the bond" serves_the_bond || exit
check "an active-backup bond fails over" fails_over
check "the firmware follows a port that is chosen by hand" follows_the_administrator
check "programs hear when the last link goes and the first returns" reports_its_link
check "a VLAN on the bond works, and its GID leaves the firmware" vlan_comes_and_goes
check "a GID leaves it while other addresses come and go" churn_keeps_no_gid
check "balance-xor uses both ports, and has their speed" changes_mode
check "the counters include the second port" counts_the_second_port
check "a change that the firmware refuses is repeated" repeats_a_refused_change
check "the aggregation returns after a firmware crash" survives_a_crash
check "the driver unloads whole, and loads under the bond" unloads_and_returns
check "each port has its device again when the bond is deleted" ports_return
