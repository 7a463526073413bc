# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# erdma follows the limits that its firmware reports, and shows them unchanged.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/erdma-options.sh
. "$TREE/tools/testing/guest/erdma-options.sh"
modprobe hca_test && kmod_use || exit

REPORT=/sys/kernel/debug/erdma/$PCI/firmware

# Each of these is beyond what the driver uses, or differs from the model's default.
UNUSUAL=(qp_blocks=600 log_cqe=22 log_recv_wr=16 log_mr_size=40 log_gids=9 log_ahs=7
	congestion=3 dma_key=268434944 hardware_version=2 firmware_version=517)

has_line() {
	[[ $'\n'$(<"$REPORT")$'\n' == *$'\n'$1$'\n'* ]] || fail "the report lacks '$1'"
}

report_is_raw() {
	local setting

	kmod_reload_with "${UNUSUAL[@]}" multilevel=0 || return
	for setting in "${UNUSUAL[@]}" "adapter=$ADAPTER" flags=0x98 "vectors=$(model get vectors)" \
		"bar_size=$(model get bar_size)"; do
		has_line "${setting/=/ }" || return
	done
}

report_sends_nothing() {
	local before

	before=$(model get commands) && has_line "adapter $ADAPTER" && model_has commands "$before"
}

# Every QP and CQ has an entry in the ring of async events.
queues_fit_together() {
	local qps cqs

	qps=$(advertised max_qp) && cqs=$(advertised max_cq) && equal $((qps + cqs)) 32704
}

deep_rq() {
	kmod_reload_with log_recv_wr=14 && kmod_set count 16384 && kmod_do erdma/deep_rq
}

deep_sq() {
	kmod_reload_with log_recv_wr=10 && equal "$(advertised max_qp_wr)" 1024 &&
		kmod_do erdma/deep_sq
}

# A QP whose peer has gone is moved to ERROR.  Only one that disconnects is CLOSING.
closings() {
	local before

	before=$(model get closings) && kmod_do "$1" && model_has closings $((before + $2))
}

mac_is_noticed() {
	local status=0

	dmesg -C && ip address add 192.0.2.77/32 dev "$NETDEV" && wait_for 10 find_gid 192.0.2.77 &&
		ip address del 192.0.2.77/32 dev "$NETDEV" && ! mac_is_logged || return
	ip link set "$NETDEV" address 02:00:00:00:aa:55 && wait_for 10 mac_is_logged || status=1
	ip link set "$NETDEV" address 02:00:00:00:00:01 && wait_for 30 device_ready &&
		return $status
}

mac_is_logged() {
	logged "but the adapter has only 02:00:00:00:00:01"
}

check "the report has what the adapter has said" report_is_raw
check "reading it sends no command" report_sends_nothing
check "data moves on that adapter" kmod_do rc/both_ways mr/page_counts
check "the advertised QPs and CQs fit together" queues_fit_together
check "an RQ is as deep as the adapter allows" deep_rq
check "an SQ does not depend on that" deep_sq
check_if is_iwarp "a QP whose peer has gone is not closed" closings erdma/peer_goes 0
check_if is_iwarp "one that disconnects is" closings cm/active_disconnects 1
check_if is_roce "a GID with another MAC address is reported" mac_is_noticed
