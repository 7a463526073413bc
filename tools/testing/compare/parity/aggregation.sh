# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The workload whose aggregation requests are compared for bnxt_re.  It needs --ports 2.

# shellcheck source=tools/testing/compare/parity/steps.sh
. "$TREE/tools/testing/compare/parity/steps.sh"

# shellcheck disable=SC2153 # lib.sh sets NETDEV2
PORT0=$NETDEV PORT1=$NETDEV2

# step NAME COMMAND...: a section of the traces of both functions.  Each builds on the last.
step() {
	model2 mark "$1" && section "$@" || exit
}

# told ENABLED ACTIVE: the firmware has that state, in both of the ways that P7 is told.
told() {
	local counters name

	counters=$(model counters)$'\n' || return
	for name in lag lag.command; do
		[[ $counters == *$'\n'"$name.enabled $1"$'\n'* ]] || return
		[[ $counters == *$'\n'"$name.active $2"$'\n'* ]] || return
	done
}

# Broadcom's driver looks at the bond once a second, and may then repeat itself.
settles() {
	wait_for 60 told "$@" && wait_for 30 commands_rest 1.5 && told "$@"
}

load_for_bonds() {
	local parameters=()

	! is_ours || parameters=(link_aggregation=1)
	modprobe -a ib_uverbs rdma_ucm && modprobe bonding max_bonds=0 &&
		driver_load "${parameters[@]}"
}

# make_bond MODE ACTIVE
make_bond() {
	ip -batch - <<-END || return
		address flush dev $PORT0
		link set $PORT0 down
		link set $PORT1 down
		link add bond0 type bond mode $1 miimon 100
		link set bond0 up
		link set $PORT0 master bond0
		link set $PORT1 master bond0
		address replace $ADDR/24 dev bond0
	END
	NETDEV=bond0
	settles 1 "$2" && wait_for 60 device_ready
}

# cable model|model2 up|down ACTIVE
cable() {
	local netdev=$PORT0 status=$2

	[[ $1 == model ]] || netdev=$PORT1
	"$1" link "$2" &&
		wait_for 30 holds "/sys/class/net/$netdev/bonding_slave/mii_status" "$status" &&
		settles 1 "$3"
}

# change_mtu MTU ACTIVE
change_mtu() {
	ip link set bond0 mtu "$1" && settles 1 "$2"
}

both_devices_are_back() {
	NETDEV=$PORT1 find_device && device_ready
}

# Broadcom's driver overlooks a port that leaves a bond, so the whole bond goes.
remove_bond() {
	NETDEV=$PORT0
	ip link del bond0 && settles 0 0 && netdev_up && wait_for 60 both_devices_are_back
}

unload_with_bond() {
	driver_unload && ip link del bond0 && settles 0 0 && model_is_empty
}

step load load_for_bonds

step active-backup make_bond active-backup 1
step active-backup/counters read_counter
step active-backup/port0-down cable model down 2
step active-backup/port0-up cable model up 2
step active-backup/port1-down cable model2 down 1
step active-backup/both-down cable model down 0
step active-backup/port0-back cable model up 1
step active-backup/port1-up cable model2 up 1
step active-backup/removed remove_bond

step xor make_bond balance-xor 3
step xor/port0-down cable model down 2
step xor/both-down cable model2 down 0
step xor/port0-up cable model up 1
step xor/port1-up cable model2 up 3
step xor/mtu change_mtu 4200 3
step xor/removed remove_bond

# Without a partner, LACP uses one port alone.
step 802.3ad make_bond 802.3ad 1
step unload unload_with_bond
