# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Bonds the two ports of a Broadcom adapter.  ADDR moves to the bond and back, and NETDEV
# names whichever has it.

MEMBERS=("$NETDEV" "$NETDEV2")
FUNCTIONS=("/sys/bus/pci/devices/$PCI" "/sys/bus/pci/devices/$PCI2")
modprobe bonding max_bonds=0 || exit

# aggregation_set 0|1
aggregation_set() {
	echo "$1" >/sys/module/bnxt_re/parameters/link_aggregation
}

# bond_join MODE [OPTION...]: the bond may exist, but has no ports.
bond_join() {
	[[ -d /sys/class/net/bond0 ]] || ip link add bond0 type bond || return
	NETDEV=bond0
	ip -batch - <<-END
		link set bond0 down
		link set bond0 type bond mode $1 miimon 100 ${*:2}
		address flush dev ${MEMBERS[0]}
		link set ${MEMBERS[0]} down
		link set ${MEMBERS[1]} down
		link set ${MEMBERS[0]} master bond0
		link set ${MEMBERS[1]} master bond0
		address replace $ADDR/24 dev bond0
		link set bond0 up
	END
}

bond_leave() {
	ip -batch - <<-END
		link set ${MEMBERS[1]} nomaster
		link set ${MEMBERS[0]} nomaster
	END
}

# Deleting a netdev waits until nothing refers to it.
bond_delete() {
	NETDEV=${MEMBERS[0]}
	timeout 60 ip -batch - <<-END
		link delete bond0
		link set ${MEMBERS[0]} up
		link set ${MEMBERS[1]} up
		address replace $ADDR/24 dev ${MEMBERS[0]}
		address replace $ADDR6/64 dev ${MEMBERS[0]}
	END
}

# function_says NUMBER TEXT: that function has a device, whose attribute is TEXT.
function_says() {
	local path=("${FUNCTIONS[$1]}"/infiniband/*/link_aggregation)

	holds "${path[0]}" "$2"
}

model_says() {
	[[ $(model get "$1") == "$2" ]]
}

is_aggregated() {
	function_says 0 on && ! compgen -G "${FUNCTIONS[1]}/infiniband/*" >/dev/null &&
		model_says lag.enabled 1 && device_ready
}

# is_separate [REASON]: each port has its own device.
# shellcheck disable=SC2120
is_separate() {
	function_says 0 "off${1:+: $1}" && compgen -G "${FUNCTIONS[1]}/infiniband/*" >/dev/null &&
		model_says lag.enabled 0
}

# cable PORT up|down
cable() {
	if (($1)); then
		model2 link "$2"
	else
		model link "$2"
	fi
}

# active_ports_become MAP: the firmware has been told, with a bit for each port.
active_ports_become() {
	wait_for 30 model_says lag.active "$1"
}

# Leaves the guest as a test finds it.
bond_end() {
	cable 0 up && cable 1 up && aggregation_set 0 || return
	[[ ! -d /sys/class/net/bond0 ]] || bond_delete || return
	wait_for 60 is_separate && wait_for 60 device_ready
}
