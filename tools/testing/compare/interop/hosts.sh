# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Both guests run this, in step.  Host 1 has our driver, and host 2 usually another.

# shellcheck source=tools/testing/guest/nvmeof.sh
. "$TREE/tools/testing/guest/nvmeof.sh"
# shellcheck source=tools/testing/compare/interop/meet.sh
. "$TREE/tools/testing/compare/interop/meet.sh"

# A host's number completes its address.
declare -A NETWORK=([IPv4]=192.0.2. [IPv6]=2001:db8:: [VLAN]=198.51.100.)

handshake() {
	timeout 120 "$OUT/hca-handshake" "$@" "$PAIR_PORT"
}

# Sends, reads and writes, with the data compared.
ping_pong() {
	timeout 120 rping "$1" -a "$2" -p "$PAIR_PORT" -V -C 10 -S 9000
}

# The model has one channel for questions, and the server runs in the background
# while "meet" uses that channel.  So the packets are counted out here.
ping_pong_on_the_wire() {
	local before

	before=$(model get wire.received)
	converse cm "$1" ping_pong && (($(model get wire.received) >= before + 20))
}

connections() {
	check "$ROLE, $1: private data, rejection and acceptance" \
		converse cm "${NETWORK[$1]}" handshake
	check "$ROLE, $1: rping" ping_pong_on_the_wire "${NETWORK[$1]}"
}

# by_hand PROGRAM OPTION... -s|-c ADDRESS: the program exchanges its QP numbers over TCP.
by_hand() {
	local command=("${@:1:$#-2}" -d "$DEV" -p "$PAIR_PORT") output

	serving || command+=("${*: -1}")
	output=$(timeout 120 "${command[@]}" 2>&1) || fail "$output" || return
	[[ $output != *invalid* ]] || fail "$output"
}

connections_by_hand() {
	local program

	check "$ROLE: ibv_rc_pingpong" converse tcp "${NETWORK[IPv4]}" \
		by_hand ibv_rc_pingpong -g "$GID_INDEX" -c -e -n 50 -r 32
	for program in ib_{write,read,send}_bw; do
		check "$ROLE: $program without rdma_cm" converse tcp "${NETWORK[IPv4]}" \
			by_hand "$program" --gid-index="$GID_INDEX" --CPU-freq -s 4096 -n 50
	done
}

use_disk() {
	local path

	ADDR=${NETWORK[IPv4]}$SERVER nvme_connect --nr-io-queues=1 --queue-size=16 || return
	# On a RoCE port, the erdma of Linux and of Alibaba make a target read page by page,
	# and 256 reads are too many.
	if [[ $MODULE == erdma && $PROTO == roce && $HOST == 1 ]]; then
		for path in /sys/block/nvme*/queue/max_sectors_kb; do
			echo 512 >"$path"
		done
	fi
	verified_io "$DISK" && pattern_reaches "$DISK" "$DISK"
}

# Both hosts make the same pattern, so the target can check what it was sent.
storage() {
	local status=0

	seq "$SERVER" 999999 | head -c 3M >"$PATTERN"
	! serving || nvme_serve 16M || status=$?
	meet
	if ! serving; then
		use_disk || status=$?
		nvme_disconnect
	fi
	meet
	! serving || { holds_pattern "$BACKING" && nvme_stop; } || status=$?
	return $status
}

# cm_count rx|tx MESSAGE
cm_count() {
	echo "$(<"/sys/class/infiniband/$DEV/ports/1/cm_$1_msgs/$2")"
}

asked_again() {
	(($(cm_count rx req) >= $1 + 2))
}

# The client's request arrives, and arrives again, for it gets no answer.
unanswered() {
	local requests answers program status=0

	((PAIR_PORT++))
	if serving; then
		requests=$(cm_count rx req) answers="$(cm_count tx rep) $(cm_count tx rej)"
		"$OUT/hca-handshake" -s "$1$SERVER" $PAIR_PORT &
		program=$!
		wait_for 60 cm_listens || status=$?
		meet
		wait_for 90 asked_again "$requests" &&
			equal "$(cm_count tx rep) $(cm_count tx rej)" "$answers" || status=$?
	else
		meet
		"$OUT/hca-handshake" -c "$1$SERVER" $PAIR_PORT &
		program=$!
	fi
	meet
	kill $program || status=$?
	wait $program 2>/dev/null
	meet
	return $status
}

# flawed_write FLAW -s|-c ADDRESS
flawed_write() {
	timeout 120 "$OUT/hca-flawed" "${@:2}" "$PAIR_PORT" "$DEV" "$GID_INDEX" "$1"
}

ignored() {
	model get "ignored.$1" 2>/dev/null || echo 0
}

# write_with FLAW [CAUSE]: CAUSE is why the server's adapter must ignore the write.
write_with() {
	local before

	before=$(ignored "${2:-none}")
	converse tcp "${NETWORK[IPv6]}" flawed_write "$1" || return
	[[ -z $2 ]] || ! serving || (($(ignored "$2") > before)) || fail "not ignored for its $2"
}

# with_neighbour NUMBER MAC-BYTE COMMAND...: what the client believes meanwhile.
with_neighbour() {
	local entry=("${NETWORK[IPv4]}$1" dev "$NETDEV") status=0

	serving || ip neighbour replace "${entry[@]}" lladdr "02:00:00:00:00:$2"
	"${@:3}" || status=$?
	serving || ip neighbour delete "${entry[@]}"
	return $status
}

# The server's GID is on the VLAN, and the client's is not.
across_vlans() {
	local -x GID_INDEX=$GID_INDEX

	! serving || find_gid "${NETWORK[VLAN]}$HOST"
	"$@"
}

client_mtu() {
	serving || { ip link set "$NETDEV" mtu "$1" && wait_for 30 device_ready; }
}

wire_checks() {
	local mtu=mtu

	# erdma has no status for a request that the peer finds invalid.
	[[ $MODULE != erdma ]] || mtu='mtu-general'
	check "$ROLE: a write with nothing wrong arrives" write_with none
	check "$ROLE: not with a wrong MAC address" with_neighbour "$SERVER" 77 write_with mac mac
	check "$ROLE: not with a wrong GID" \
		with_neighbour $((SERVER + 128)) "0$SERVER" write_with gid gid
	check "$ROLE: not with a wrong QP number" write_with qpn qpn
	check "$ROLE: not with a wrong PSN" write_with psn psn
	check "$ROLE: not with a wrong key" write_with key
	if [[ $MODULE == erdma ]]; then
		check "$ROLE: a VLAN's GID is reached with no tag" across_vlans write_with none
	else
		check "$ROLE: not without its VLAN tag" across_vlans write_with vlan gid
	fi
	client_mtu 4200
	check "$ROLE: not with a larger MTU" write_with $mtu
	client_mtu 1500
}

add_vlan() {
	ip link add link "$NETDEV" name vlan7 up type vlan id 7 &&
		ip address add "${NETWORK[VLAN]}$HOST/24" dev vlan7 &&
		(wait_for 30 find_gid "${NETWORK[VLAN]}$HOST")
}

check_if is_native_roce "a VLAN has a GID" add_vlan
meet || exit
for SERVER in 1 2; do
	ROLE=client
	! serving || ROLE=server
	connections IPv4
	check "$ROLE: NVMe-oF" storage
	! is_compat_mode || connections_by_hand
	if ! is_native_roce; then
		skip "$ROLE: IPv6, a VLAN and flawed writes" "$SKIP_REASON"
		continue
	fi
	connections IPv6
	if [[ $MODULE == erdma ]]; then
		check "$ROLE, VLAN: rdma_cm gets no answer" unanswered "${NETWORK[VLAN]}"
	else
		connections VLAN
	fi
	wire_checks
done
meet
