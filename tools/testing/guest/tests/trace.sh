# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The tracepoints.  The "health" test has that of the adapter's state.
# For our drivers only.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
# shellcheck source=tools/testing/guest/nvmeof.sh
. "$TREE/tools/testing/guest/nvmeof.sh"
# shellcheck source=tools/testing/guest/observe.sh
. "$TREE/tools/testing/guest/observe.sh"
modprobe hca_test && kmod_use || exit

# lines COUNT REGEX
lines() {
	equal "$(grep -cE "$2" <<<"$TRACE")" "$1" || fail "for '$2' in: $TRACE"
}

commands() {
	traced 'command command_end' kmod_do step/create_cq &&
		in_order "$TRACE" "^hca_command: dev=$PCI name=CREATE_CQ request=[0-9a-f]{32}" \
			"^hca_command_end: dev=$PCI name=CREATE_CQ err=0 status=0x0 " \
			'^hca_command: .* name=DESTROY_CQ ' '^hca_command_end: .* name=DESTROY_CQ err=0 '
}

qp_states() {
	local qpn

	traced 'qp_state cm_step' kmod_do step/open || return
	for qpn in $(resources qp '.[] | select(.type == "RC").lqpn'); do
		in_order "$TRACE" "^hca_qp_state: dev=$PCI qpn=$qpn from=RESET to=INIT" \
			"qpn=$qpn from=[A-Z]+ to=RTS" || return
	done
	lines 2 'to=RTS'
}

# Of the connection that qp_states() has traced.
cm_steps() {
	local step="^hca_cm_step: dev=$PCI local=$ADDR:[1-9][0-9]* peer=$ADDR:[1-9][0-9]* qpn"

	in_order "$TRACE" "local=$ADDR:[1-9].* step=listening" step=connecting \
		"$step=[1-9][0-9]* step=await_reply" \
		"$step=0 step=offered" "$step=[1-9][0-9]* step=established err=0" &&
		lines 2 step=established
}

cm_failure() {
	traced cm_step kmod_do cm/reject &&
		in_order "$TRACE" step=offered step=rejecting 'step=rejected err=-104' step=closed
}

posts_and_completions() {
	local id

	traced 'post_send post_recv completion' kmod_do step/{recv_chain,send_chain} &&
		lines 16 "^hca_post_recv: dev=$PCI qpn=[0-9]+ wr_id=0x[0-9a-f] bytes=64$" &&
		lines 16 "^hca_post_send: dev=$PCI .* opcode=SEND bytes=64 " &&
		lines 16 "^hca_completion: dev=$PCI .* status=SUCCESS opcode=SEND " &&
		lines 16 '^hca_completion: .* status=SUCCESS opcode=RECV bytes=64 ' || return
	for id in 0 7 f; do
		in_order "$TRACE" "post_send: .* wr_id=0x$id " "completion: .* wr_id=0x$id .*=SEND" ||
			return
	done
}

silent_when_off() {
	traced health kmod_do step/{recv_chain,send_chain,create_cq} && lines 0 '^hca_'
}

srq_posts() {
	traced post_srq_recv kmod_do step/srq_chain && lines 16 'srqn=[0-9]+ wr_id=.* bytes=64$'
}

trace_has() {
	[[ $(<$TRACING/trace) == *"$1"* ]]
}

fail_cq() {
	cq_error "$1" && wait_for 10 trace_has hca_async_event
}

# This also shows that drv_id is the adapter's name for the CQ.
async_event() {
	local id cqn

	IFS='[],' read -r _ id cqn < <(resources cq 'max_by(.cqn) | [.drv_id, .cqn]')
	traced 'adapter_event async_event' fail_cq "$id" &&
		in_order "$TRACE" "^hca_adapter_event: dev=$PCI name=CQ_ERROR id=$id " \
			"^hca_async_event: dev=$PCI event=CQ_ERR id=$cqn$"
}

flushes() {
	traced 'post_recv completion qp_state' kmod_do flush/receives &&
		in_order "$TRACE" hca_post_recv 'hca_qp_state: .* to=ERR' 'status=WR_FLUSH_ERR opcode=- ' &&
		lines 32 status=WR_FLUSH_ERR
}

# The manual's example.  The first read waits for those of the partition scan.
nvme_read() {
	local once

	modprobe nvme_rdma && nvme_serve 1M && nvme_connect --nr-io-queues=1 || return
	once=(dd "if=$DISK" of=/dev/null bs=4k count=1 iflag=direct status=none)
	"${once[@]}" && traced 'post_send completion' "${once[@]}" && echo "$TRACE" &&
		in_order "$TRACE" 'post_send: .*=REG_MR bytes=4096 ' 'post_send: .*=SEND bytes=64 ' \
			'completion: .*=RECV bytes=64 ' 'post_send: .*=RDMA_WRITE bytes=4096 ' \
			'post_send: .*=SEND_WITH_INV bytes=16 ' 'completion: .*=RECV bytes=16 '
}

check "commands and their ends" commands
check "QP states" qp_states
check_if is_iwarp "the steps of a connection" cm_steps
check "each post and completion of a chain" posts_and_completions
check "nothing is traced that is off" silent_when_off
check_if has_srq "posts to an SRQ" srq_posts
check "an event, from the adapter to its consumer" async_event
kmod_do step/close
check "each flushed request, once" flushes
check_if is_iwarp "the steps of a rejected connection" cm_failure
check_if nvme_may_stop "one NVMe-oF read" nvme_read
