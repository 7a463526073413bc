# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# One packet in a hundred is lost.  A Broadcom adapter then retransmits by a table
# that the driver has written, so the data arrives whole only if that is right.

# shellcheck source=tools/testing/guest/nvmeof.sh
. "$TREE/tools/testing/guest/nvmeof.sh"
# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

port=/sys/class/infiniband/$DEV/ports/1
retries=(packet_seq_err implied_nak_seq_err local_ack_timeout_err duplicate_request out_of_sequence)

# retransmitting LEAST COMMAND...: the command passes, over so many retransmissions.
retransmitting() {
	local before count

	before=$(model get retransmissions) && "${@:2}" || return
	count=$(($(model get retransmissions) - before))
	((count >= $1)) || fail "only $count retransmissions"
}

# rping's client ends without repeating a disconnect request that is lost, and its server
# would wait for that for ever.  The client compares the data, so the server is just stopped.
pings_arrive() {
	local server status=0

	((PAIR_PORT++))
	rping -s -a "$ADDR" -p $PAIR_PORT -S 65000 >"$SCRATCH/server" 2>&1 &
	server=$!
	wait_for 30 cm_listens &&
		timeout 90 rping -c -v -V -a "$ADDR" -p $PAIR_PORT -C 20 -S 65000 \
			>"$SCRATCH/client" 2>&1 || status=$?
	kill $server 2>/dev/null
	wait $server
	((status == 0)) || fail "$(tail -n 3 "$SCRATCH/client" "$SCRATCH/server" | cut -c-100)" || return
	equal "$(grep -c '^ping data' "$SCRATCH/client")" 20
}

counted() {
	(($(<"$port/hw_counters/$1") > 0))
}

retries_are_counted() {
	local name

	for name in "${retries[@]}"; do
		wait_for 10 counted "$name" || return
	done
}

# The model spoils the entries of RDMA writes, by which the target answers reads.
wrong_entries_corrupt() {
	local complaint status=0

	model set spoil_table 1 || return
	dd if="$DISK" of="$SCRATCH/read" bs=1M count=3 iflag=direct status=none || status=1
	! cmp -s "$SCRATCH/read" "$PATTERN" || fail "the data is whole" || status=1
	! complaint=$(verified_io "$DISK" 2>&1) && matches "$complaint" 'verify failed|verify: bad' ||
		status=1
	model set spoil_table 0 && return $status
}

port_errors() {
	cat "$port"/counters/port_rcv{,_constraint}_errors "$port"/hw_counters/rx_roce_discards
}

# The adapter writes the port's counters when traffic has moved, and the pause lets it.
waiting_is_no_error() {
	local before

	pause 1
	before=$(port_errors) && passes hca-verbs rc.receiver-not-ready &&
		wait_for 10 counted rnr_nak_retry_err && pause 1 && equal "$(port_errors)" "$before"
}

check_if is_ours "a request that waits for a receive is no error of the port" waiting_is_no_error

user_begin
model set loss_ppm 10000 || exit
check "NVMe-oF target listens" nvme_serve 16M &&
	check "NVMe-oF connects with 1% lost" nvme_connect --nr-io-queues=2 --queue-size=16 && {
	check "NVMe-oF I/O verifies with 1% lost" retransmitting 100 verified_io "$DISK"
	check "NVMe-oF writes reach the target's disk with 1% lost" \
		retransmitting 10 pattern_reaches "$DISK" "$BACKING"
	check "they are read back with 1% lost" retransmitting 10 holds_pattern "$DISK"
	check "a wrong entry in the table corrupts what is read" wrong_entries_corrupt
}
check "a program's sends, reads and writes arrive with 1% lost" retransmitting 5 pings_arrive
model set loss_ppm 0
check_if is_ours "the counters show the retransmissions" retries_are_counted
! nvme_may_stop || check "NVMe-oF disconnects" nvme_stop
