# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What the tests of DCB have in common.

# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"
# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

export LOSSLESS=$TREE/Documentation/recipes/lossless.sh

# counted NAME: a counter of the model, which need not exist yet.
counted() {
	model get "$1" 2>/dev/null | grep -x '[0-9]*' || echo 0
}

# requests_count NAME...: how many of an rping's RC requests each of these counters has seen.
requests_count() {
	local name counts=() next=0

	for name; do
		counts+=("$(counted "$name")")
	done
	rping_pair "${PEER-$ADDR}" 3 1024 >&2 || return
	for name; do
		counts[next]=$(($(counted "$name") - counts[next]))
		((++next))
	done
	echo "${counts[*]}"
}

# Each round of rping has four sends, a read and a write.
export RPING_REQUESTS=18

# use_queues NUMBER: bnxt_en asks for the port's queues when the firmware has restarted.
use_queues() {
	model set queues "$1" && { [[ -z ${PCI2-} ]] || model2 set queues "$1"; } && recover
}

# mount_configfs: a distribution does this at boot.
mount_configfs() {
	modprobe configfs && { mountpoint -q /sys/kernel/config ||
		mount -t configfs configfs /sys/kernel/config; }
}

# forget_lossless: undo the recipe.  The driver's own settings last until it is unloaded.
forget_lossless() {
	local port

	for port in "$NETDEV" ${NETDEV2-}; do
		dcb app flush dev "$port" &&
			dcb ets set dev "$port" prio-tc all:0 tc-tsa all:strict tc-bw all:0 &&
			dcb pfc set dev "$port" prio-pfc all:off || return
	done
	rmdir /sys/kernel/config/rdma_cm/*/ 2>/dev/null
	driver_unload && driver_load && use_queues 1
}
