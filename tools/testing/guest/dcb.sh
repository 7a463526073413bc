# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What the tests of DCB have in common.

# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"
# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

export LOSSLESS=$TREE/Documentation/recipes/lossless.sh
RULE=/etc/udev/rules.d/90-lossless.rules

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

# firmware_has NAME=VALUE...: MODEL names the function's model, if it is the second.
firmware_has() {
	local setting

	for setting; do
		equal "${setting%=*}=$("${MODEL-model}" get "${setting%=*}")" "$setting" || return
	done
}

# What the recipe's defaults are to the model, whose classes are the queues 0, 2 and 4.
# shellcheck disable=SC2034,SC2191 # for the tests; the equals signs are literal
USUAL_DCB=(
	dcb.pfc=8 dcb.queue.{0,1,2,4,5,6}=0 dcb.queue.3=2 dcb.queue.7=4
	dcb.percent.{0,2}=50 dcb.strict.{0,2}=0 dcb.strict.4=1
	dcb.roce_v2=8 dcb.priority.26=3 dcb.priority.48=7
)
# shellcheck disable=SC2034
USUAL_CC=(cc.enable=1 cc.ecn=1 cc.dscp=26 cc.other_dscp=48 cc.other_priority=7)

# Linux's own driver does so on these kernels.
kernel_tags() {
	[[ $KERNEL == 6.1 || $KERNEL == 6.12 ]]
}

# traffic_has DSCP [untagged]: each request of an rping does, with a tag if the kernel sends one.
traffic_has() {
	local tagged=0

	! kernel_tags || [[ ${2-} ]] || tagged=$RPING_REQUESTS
	equal "$(requests_count "sent.dscp.$1" sent.priority_tag)" "$RPING_REQUESTS $tagged"
}

# install_rule: as the manual says.  The guest's root forgets it at power-off.
install_rule() {
	install -D "$LOSSLESS" /usr/local/sbin/lossless.sh &&
		install -Dm 644 "$TREE/Documentation/recipes/lossless.rules" "$RULE" &&
		udevadm control --reload
}

remove_rule() {
	rm "$RULE" /usr/local/sbin/lossless.sh && udevadm control --reload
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
	driver_reload && use_queues 1
}
