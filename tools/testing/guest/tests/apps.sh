# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Third-party programs as Debian packages them, with the settings that the manual gives.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/apps.sh
. "$TREE/tools/testing/guest/apps.sh"

# RxM sizes its CQ for this many peers, and the default is too many for erdma's largest CQ.
! is_erdma || export FI_UNIVERSE_SIZE=16

has_smc() {
	modprobe -q smc || because "this kernel has no SMC"
}

has_user_ud() {
	is_native_roce || because "this needs UD in a program" || return
	is_bnxt_re || [[ $PROVIDERS == ours ]] || because "this needs UD in a program"
}

has_atomics() {
	model_offers atomics || because "the adapter has no atomic operations"
}

# qperf's server names its port before it listens there, so its client can come too early.
# On iWARP, TCP may also have that port already.  Only for these is a test tried again.
qperf_test() {
	local output try

	for try in {1..5}; do
		output=$(timeout 100 qperf "$ADDR" --listen_port $PAIR_PORT --timeout 60 --time 1 \
			--use_cm 1 "$1" 2>&1) && break
		[[ $output == *@(Event rejected|rdma_listen failed)* ]] && ((try < 5)) ||
			fail "$output" || return
	done
	matches "$output" '(bw|latency|msg_rate) += +[0-9]'
}

# qperf_runs TEST...: those that start with "ver_" check their data.
qperf_runs() {
	local server name status=0

	((PAIR_PORT++))
	qperf --listen_port $PAIR_PORT &
	server=$!
	wait_for 30 tcp_listens || status=1
	for name; do
		qperf_test "$name" || status=1
	done
	kill $server
	wait $server 2>/dev/null
	return $status
}

scrape() {
	local http

	exec {http}<>"/dev/tcp/127.0.0.1/$PAIR_PORT" || return
	printf 'GET /metrics HTTP/1.0\r\n\r\n' >&"$http"
	grep '^node_' <&"$http"
	exec {http}>&-
}

exporter_listens() {
	grep -q "$(printf '0100007F:%04X 0*:0000 0A' "$PAIR_PORT")" /proc/net/tcp
}

# No traffic runs meanwhile, so the exporter has to find what sysfs shows.
exporter_agrees() {
	local server metrics bytes

	((PAIR_PORT++))
	prometheus-node-exporter --collector.disable-defaults --collector.infiniband \
		--log.level=error --web.listen-address=127.0.0.1:$PAIR_PORT &
	server=$!
	wait_for 90 exporter_listens && metrics=$(scrape)
	kill $server
	wait $server 2>/dev/null
	matches "$metrics" 'node_scrape_collector_success\{collector="infiniband"\} 1' &&
		matches "$metrics" "firmware_version=\"[0-9]+\.[0-9]" &&
		matches "$metrics" "data_transmitted_bytes_total\{device=\"$DEV\",port=\"1\"\} ([0-9.e+]+)" &&
		printf -v bytes %.0f "${BASH_REMATCH[1]}" && ((bytes > 0)) && equal "$bytes" "$(port_bytes)"
}

rds_echo() {
	((PAIR_PORT += 2))
	modprobe rds_rdma && timeout 60 hca-echo rds "$ADDR" $PAIR_PORT
}

in_pod() {
	nsenter --net="/run/netns/smc$1" "${@:2}"
}

# SMC finds the adapter from the netdev of the TCP connection, which must not be "lo".
smc_echo() {
	local pod server status=0

	modprobe ipvlan || return
	for pod in 1 2; do
		ip netns add smc$pod && ip link add link "$NETDEV" name smc netns smc$pod type ipvlan &&
			ip -n smc$pod -batch - <<<"address add 192.0.2.10$pod/24 dev smc"$'\nlink set smc up' ||
			return
	done
	in_pod 1 timeout 60 hca-echo smc-server 192.0.2.101 4000 &
	server=$!
	wait_for 30 in_pod 1 grep -q ':0FA0 ' /proc/net/tcp &&
		in_pod 2 timeout 60 hca-echo smc-client 192.0.2.101 4000 || status=$?
	wait $server || status=$?
	ip -batch - <<<$'netns delete smc1\nnetns delete smc2' && return $status
}

smc_uses_tcp() {
	local before

	before=$(port_bytes) && smc_echo && (($(port_bytes) - before < MIB))
}

ucx_has_no_rc() {
	local transports

	transports=$(ucx_info -d) && [[ $transports == *"Transport: tcp"* ]] &&
		[[ $transports != *rc_verbs* ]] && equal "$(advertised max_srq)" 0
}

check "libfabric: connected endpoints" carries "$MIB" fabric -p verbs -d "$DEV" -e msg -S 65536
check_if has_user_ud "libfabric: datagrams" datagrams_over_libfabric
# The pingpong cannot test RxM: the side that ends last may lose its last completions.
check "Open MPI over libfabric's RxM: allreduce" allreduce_over_libfabric
check_if has_ud_and_srq "Open MPI over UCX: allreduce" allreduce_over_ucx rc_verbs,ud_verbs
check_if has_user_ud "Open MPI over UCX's UD: allreduce" allreduce_over_ucx ud_verbs
check_if is_erdma "UCX has no RC without SRQs" ucx_has_no_rc
check "qperf: the eight RC tests" qperf_runs rc_bi_bw rc_bw rc_lat rc_rdma_{read,write}_{bw,lat} \
	rc_rdma_write_poll_lat
check_if has_atomics "qperf: verified atomics" qperf_runs ver_rc_compare_swap ver_rc_fetch_add
check "rsockets: rstream" carries "$MIB" pair cm "" "-s $ADDR" rstream -T v -S 65536 -C 4 -I 2
check "node_exporter reports the port's traffic" exporter_agrees
check_if is_bnxt_re "RDS" carries $((2 * MIB)) rds_echo
check_if "has_smc is_bnxt_re" "SMC-R" carries $((2 * MIB)) smc_echo
check_if "has_smc is_erdma" "SMC-R falls back on TCP" smc_uses_tcp
