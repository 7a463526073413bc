# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Both guests run this, in step.  Host 1 has our driver and host 2 has Linux's.

# shellcheck source=tools/testing/guest/nvmeof.sh
. "$TREE/tools/testing/guest/nvmeof.sh"
# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

MEETINGS=0 PAIR_PORT=7470

peer_has_come() {
	(($(model get wire.signals) >= MEETINGS)) || ! pause 0.4
}

# meet: wait until the other host has come as far.  Nothing may skip a meeting.
meet() {
	((++MEETINGS))
	wait_for 900 model signal 2>/dev/null && wait_for 900 peer_has_come
}

handshake() {
	timeout 120 "$OUT/hca-handshake" "$@" "$PAIR_PORT"
}

# Sends, reads and writes, with the data compared.  They must cross the wire.
ping_pong() {
	local before

	before=$(model get wire.received)
	timeout 120 rping "$1" -a "$2" -p "$PAIR_PORT" -V -C 10 -S 9000 &&
		(($(model get wire.received) >= before + 20))
}

# converse PROGRAM NETWORK: host SERVER is the server, and the other the client.
converse() {
	local server status=0

	((PAIR_PORT++))
	if ((HOST == SERVER)); then
		"$1" -s "$2$SERVER" &
		server=$!
		wait_for 60 listens_or_ended cm $server
		meet
		wait $server || status=$?
	else
		meet
		"$1" -c "$2$SERVER" || status=$?
	fi
	meet
	return $status
}

use_disk() {
	ADDR=192.0.2.$SERVER nvme_connect --nr-io-queues=1 --queue-size=16 &&
		verified_io "$DISK" && pattern_reaches "$DISK" "$DISK"
}

# Both hosts make the same pattern, so the target can check what it was sent.
storage() {
	local status=0

	seq "$SERVER" 999999 | head -c 3M >"$PATTERN"
	((HOST != SERVER)) || nvme_serve 16M || status=$?
	meet
	if ((HOST != SERVER)); then
		use_disk || status=$?
		nvme_disconnect
	fi
	meet
	((HOST != SERVER)) || { holds_pattern "$BACKING" && nvme_stop; } || status=$?
	return $status
}

meet || exit
for SERVER in 1 2; do
	role=client
	((HOST != SERVER)) || role=server
	check "$role: private data, rejection and acceptance" converse handshake 192.0.2.
	check "$role: rping over IPv4" converse ping_pong 192.0.2.
	check "$role: NVMe-oF" storage
done
meet
