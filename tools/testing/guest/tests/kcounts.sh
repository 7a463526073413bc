# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What calls cost on the bus, by the counters of the model.  A change that makes
# one of these worse is a regression; one that makes it better lowers it here.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
modprobe hca_test && kmod_use || exit

declare -A allowed=([recv_chain]=1 [create_qp]=1 [connect_qp]=3 [destroy_qp]=1
	[create_cq]=1 [destroy_cq]=1 [create_mr]=1 [destroy_mr]=1 [looks]=1 [interrupt]=5)
# erdma wants a doorbell for each receive, and a QP stopped before it goes.
[[ $MODULE != erdma ]] || allowed+=([recv_chain]=16 [destroy_qp]=2 [looks]=0 [interrupt]=4)

# rise COUNTER CASE: set RISE to what the case adds to the counter.
rise() {
	local before

	before=$(model get "$1") && kmod_do "$2" && RISE=$(($(model get "$1") - before))
}

# costs COUNTER CASE NUMBER
costs() {
	rise "$1" "$2" && equal "$RISE" "$3"
}

# in_all NUMBER CASE...: the doorbells of any kind that the cases ring on a new pair.
in_all() {
	local step total=0

	kmod_do step/open || return
	for step in "${@:2}"; do
		rise doorbells "$step" || return
		((total += RISE))
	done
	kmod_do step/close || return
	((total > 0 && total <= $1)) || fail "$total doorbells, and $1 are allowed"
}

reads_nothing() {
	rise register_reads step/recv_chain || return
	local posting=$RISE

	rise register_reads step/send_chain && equal $((posting + RISE)) 0
}

# Others read too: bnxt_en's timer the firmware's heartbeat, and after hundreds
# of doorbells an irq_work of bnxt_re the FIFO.  A read in the call shows every time.
at_best() {
	"$@" || "$@" || "$@" || "$@"
}

# That irq_work cannot run before the burst is over, so it looks once.
no_read_in_a_burst() {
	rise register_reads step/burst || return
	((RISE <= allowed[looks])) || fail "$RISE register reads"
}

# commands NAME CASE: the case does one thing to each of a batch of objects.
commands() {
	rise commands "$2" && [[ $REPLY =~ figure\ batch\ ([0-9]+) ]] || return
	((RISE <= BASH_REMATCH[1] * allowed[$1])) ||
		fail "$RISE commands for ${BASH_REMATCH[1]} times $1"
}

# Sets BUSIEST to the MSI-X vector that takes the events of a completion vector.
busiest() {
	local -A before
	local name count

	kmod_set vector "$1" && kmod_do step/open || return
	while read -r name count; do
		before[$name]=$count
	done < <(model counters)
	kmod_do step/interrupt || return
	BUSIEST=
	while read -r name count; do
		[[ $name == interrupts.* ]] && ((count - ${before[$name]:-0} >= 8)) &&
			BUSIEST+=${name#*.}
	done < <(model counters)
	kmod_do step/close && [[ $BUSIEST ]]
}

vectors_follow() {
	local first

	busiest 0 && first=$BUSIEST && busiest 1 && equal "$BUSIEST" $((first + 1))
}

check "polling 32 completions rings nothing" \
	in_all $((allowed[recv_chain] + 1)) step/recv_chain step/send_chain
# An arm, a receive, a send and the event ring's arm; bnxt_re enables the CQ too.
check "doorbells of 8 interrupts" in_all $((8 * allowed[interrupt])) step/interrupt

kmod_do step/open || exit
check "doorbells of 16 receives" costs doorbells.rq step/recv_chain "${allowed[recv_chain]}"
check "one doorbell for 16 sends" costs doorbells.sq step/send_chain 1
check_if has_srq "one doorbell for 16 SRQ receives" costs doorbells.srq step/srq_chain 1
check "no register read in post and poll" at_best reads_nothing
check "nor in 2,048 of each" at_best no_read_in_a_burst
kmod_do step/close cost/populate

for kind in qp cq mr; do
	check "commands to create a $kind" commands create_$kind cost/create_$kind
	[[ $kind != qp ]] ||
		check_if is_roce "commands to connect a qp" commands connect_qp cost/connect_qp
	check "commands to destroy a $kind" commands destroy_$kind cost/destroy
done
kmod_do step/close

check_if has_two_cpus "interrupts arrive on the CQ's vector" vectors_follow
