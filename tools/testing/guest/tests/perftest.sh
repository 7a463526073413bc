# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# perftest runs to its report.  The figures of an emulated guest mean nothing.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

# measures PROGRAM SIZE ITERATIONS [OPTION...]
measures() {
	local report listener=tcp connect=(--gid-index="$GID_INDEX")

	[[ $PROTO == iwarp ]] && listener=cm connect=(--rdma_cm)
	report=$(pair $listener "" "$ADDR" "$1" -d "$DEV" "${connect[@]}" --CPU-freq \
		-s "$2" -n "$3" "${@:4}") || fail "$report" || return
	matches "$report" $'\n'" *$2 +[0-9]+ +[0-9]"
}

check "ib_write_bw with chains of 16" measures ib_write_bw 4096 320 --post_list=16
check "ib_read_bw on two QPs" measures ib_read_bw 65536 50 --qp=2
check "ib_send_bw both ways" measures ib_send_bw 1024 200 --bidirectional
check "ib_send_lat with events" measures ib_send_lat 64 50 --events
check "ib_write_lat inline" measures ib_write_lat 32 20 --inline_size=32
check_if has_ud_and_srq "ib_send_lat on UD" measures ib_send_lat 256 20 --connection=UD
check_if has_ud_and_srq "ib_send_bw into an SRQ" measures ib_send_bw 1024 200 --use-srq
