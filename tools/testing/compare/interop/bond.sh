# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Both guests run this, in step.  Each bonds its two ports, and host 2 then pulls the two
# cables in turn, under NVMe-oF and a program's QP.  Neither may notice.

# shellcheck source=tools/testing/guest/bond.sh
. "$TREE/tools/testing/guest/bond.sh"
# shellcheck source=tools/testing/guest/paths.sh
. "$TREE/tools/testing/guest/paths.sh"
# shellcheck source=tools/testing/compare/interop/meet.sh
. "$TREE/tools/testing/compare/interop/meet.sh"

SERVER_ADDR=192.0.2.$SERVER
# A QP of rdma_cm tries eight times, for a second each.
model set retry_ms 8000 || exit

# bond_up MODE
bond_up() {
	local options=()

	[[ $1 != 802.3ad ]] || options=(lacp_rate fast)
	bond_join "$1" "${options[@]}" || return
	meet
	wait_for 60 is_aggregated && { [[ $1 == active-backup ]] || wait_for 90 model_says lag.active 3; }
}

server_begin() {
	nvme_serve 16M || return
	rping -s -a "$ADDR" -p $PAIR_PORT -S 4000 2>"$SCRATCH/complaints" &
	PINGER=$!
	wait_for 60 cm_listens
}

# rping compares the data of each round, and ends at the first error.
client_begin() {
	modprobe nvme_rdma && ADDR=$SERVER_ADDR nvme_connect --nr-io-queues=1 --queue-size=16 &&
		find_rdma_path || return
	stdbuf -oL rping -c -v -V -a $SERVER_ADDR -p $PAIR_PORT -S 4000 2>"$SCRATCH/complaints" \
		> >(count_pings) &
	PINGER=$!
	io_start "$DISK"
	traffic_moves
}

count_pings() {
	local count=0

	while read -r _; do
		echo $((++count)) >"$PINGS"
	done
}

# pings_are_past COUNT: this sets PINGED.
pings_are_past() {
	read -r PINGED <"$PINGS" && ((PINGED > $1))
} 2>/dev/null

traffic_moves() {
	wait_for 30 pings_are_past 0 && wait_for 30 pings_are_past $((PINGED + 2)) &&
		wait_for 30 path_is_past -1 && wait_for 30 path_is_past $((WRITES + 2))
}

# The port is pulled once the bond has taken the other one back.
traffic_outlives() {
	local count port

	for ((count = 0; count < FAILURES; count++)); do
		port=$((count % 2))
		cable $port down && active_ports_become $((2 >> port)) && traffic_moves &&
			cable $port up && wait_for 90 port_is_back $port ||
			fail "in failure $((count + 1)), of port $port" || return
	done
}

port_is_back() {
	if [[ $MODE == active-backup ]]; then
		holds "/sys/class/net/${MEMBERS[$1]}/bonding_slave/mii_status" up
	else
		model_says lag.active 3
	fi
}

# sent_more PORT COUNT
sent_more() {
	(($(model get "port$1.messages") > $2 + 10))
}

# perftest's QPs are the only ones that send in this time, apart from QP 1 and a keep-alive.
spread() {
	local before=("$(model get port0.messages)" "$(model get port1.messages)")

	converse tcp 192.0.2. write_on_four_qps || return
	serving || { sent_more 0 "${before[0]}" && sent_more 1 "${before[1]}"; }
}

write_on_four_qps() {
	local server=()

	serving || server=("$2")
	timeout 120 ib_write_bw -d "$DEV" --gid-index="$GID_INDEX" --CPU-freq -p $PAIR_PORT -s 1024 \
		-n 50 -q 4 "${server[@]}" >"$SCRATCH/perftest" 2>&1 || fail "$(<"$SCRATCH/perftest")"
}

# errors: what the adapter has counted, and what the NVMe host and target have logged.
errors() {
	grep -H . "/sys/class/infiniband/$DEV/ports/1/hw_counters/"{req_cqe_error,resp_cqe_error}
	dmesg | grep -E 'nvme.*(error|timeout|[Rr]econnect|failed)'
}

nothing_has_noticed() {
	[[ -d /proc/$PINGER && ! -s $SCRATCH/complaints ]] ||
		fail "rping has ended or complained: $(<"$SCRATCH/complaints")" || return
	equal "$(errors)" "$ERRORS" && equal "$(device_index)" "$INDEX"
}

traffic_end() {
	kill "$PINGER"
	wait "$PINGER"
	serving || nvme_disconnect
	meet
	! serving || nvme_stop
}

# on_server COMMAND..., on_client COMMAND...: a case on that host, while the other waits.
on_server() {
	! serving || check "$@"
	meet
}

on_client() {
	serving || check "$@"
	meet
}

aggregation_set 1
# shellcheck disable=SC2153 # the script "bond" sets MODES
for MODE in ${MODES//,/ }; do
	check "$MODE: one device serves the bond" bond_up "$MODE"
	meet
	[[ $MODE == active-backup ]] || check "$MODE: QPs use both links" spread
	((PAIR_PORT++))
	ERRORS=$(errors) INDEX=$(device_index) PINGS=$SCRATCH/pings-$MODE
	on_server "$MODE: NVMe-oF and rping listen" server_begin
	on_client "$MODE: NVMe-oF and rping run" client_begin
	on_client "$MODE: they go on through $FAILURES link failures" traffic_outlives
	on_client "$MODE: fio saw no error and no wrong byte" io_stop
	check "$MODE: no QP had an error, and nothing reconnected" nothing_has_noticed
	meet
	traffic_end
	bond_leave
done
check "the ports have their devices again" bond_end
meet
