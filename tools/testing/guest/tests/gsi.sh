# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Errors on QP 1, and what the MAD layer is told about them.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"
# shellcheck source=tools/testing/guest/observe.sh
. "$TREE/tools/testing/guest/observe.sh"
# shellcheck source=tools/testing/guest/seeded.sh
. "$TREE/tools/testing/guest/seeded.sh"
modprobe hca_test && faults_begin 5 || exit

# in_session STEP COMMAND...: the device must still be the same afterwards.
in_session() {
	local index status=0

	index=$(device_index) && kmod_do "$1" && "${@:2}" || status=1
	kmod_do step/close && equal "$(device_index)" "$index" && return $status
}

# report EVENT ID...: the driver gets the time to act on them.
report() {
	local id

	for id in "${@:2}"; do
		model event "$1" "$id" || return
	done
	pause 0.5
}

datagram_qps_go_on() {
	[[ $REPLY =~ QPs\ ([0-9]+)\ ([0-9]+) ]] && report datagram "${BASH_REMATCH[@]:1}" &&
		kmod_do step/send_datagram
}

# A QP 1 that was stopped and has recovered would work too, but by way of commands.
qp1_goes_on() {
	traced command report datagram 1 || return
	[[ $TRACE != *MODIFY_QP* ]] || fail "QP 1 was modified: $TRACE" || return
	kmod_do mad/{post,delivered}
}

# No recovery can end while the firmware pauses, which must be for less than a timeout.
mads_wait_for_recovery() {
	local status=0

	kmod_do mad/{post,delivered} && model fault pause && report qp 1 && kmod_do mad/post &&
		pause 0.5 && impatiently kmod_do mad/truthful || status=1
	model fault clear && ((!status)) && kmod_do mad/delivered
}

cm_recovers() {
	local round

	kmod_do step/recv_chain || return
	for round in 1 2 3; do
		report qp 1 && kmod_do cm/private_data || fail "in round $round" || return
	done
	kmod_do step/send_chain
}

# Threads keep connecting.  An attempt may fail, but no request may be lost.
errors_amid_connections() {
	local status=0

	kmod_do race/start || return
	wait_for 60 raced 1 0 && report qp 1 && report qp 1 && report qp 1 && report qp 1 ||
		status=1
	kmod_do race/stop && return $status
}

cm_recovers_while_connecting() {
	local index

	index=$(device_index) && impatiently errors_amid_connections && device_works &&
		equal "$(device_index)" "$index"
}

pretends_only_to_the_mad_layer() {
	kmod_do mad/open && inject dead && kmod_do mad/failed_device
}

# A case that fails may leave QP 1 stopped.
check_if is_erdma "an event that a datagram QP outlives does not stop it" \
	in_session step/open_datagrams datagram_qps_go_on
check_if is_erdma "nor does it stop QP 1" in_session mad/open qp1_goes_on || revive
check "MADs are reported as sent only once QP 1 has recovered and sent them" \
	in_session mad/open mads_wait_for_recovery || revive
check "rdma_cm works after errors on QP 1, and a connection outlives them" \
	in_session step/open_with_cm cm_recovers || revive
check "also if they meet connections that are being made" cm_recovers_while_connecting || revive
check "a failed device gives address handles only to the MAD layer" pretends_only_to_the_mad_layer
