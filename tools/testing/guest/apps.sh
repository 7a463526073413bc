# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What the tests of third-party programs share.  Most of these programs fall back on TCP
# or shared memory without a word, so a case also reads how much the port has sent.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

MIB=$((1 << 20))

port_bytes() {
	echo $((4 * $(<"/sys/class/infiniband/$DEV/ports/1/counters/port_xmit_data")))
}

has_carried() {
	(($(port_bytes) >= $1))
}

# carries BYTES COMMAND...: COMMAND passes, and the adapter sends at least so much meanwhile.
carries() {
	local before

	before=$(port_bytes) && "${@:2}" && wait_for 10 has_carried $((before + $1))
}

# fabric OPTION...: libfabric's pingpong, with its data checked.
fabric() {
	local server status=0 command=(timeout 90 fi_pingpong -c -I 10 "$@")

	((PAIR_PORT++))
	"${command[@]}" -B $PAIR_PORT &
	server=$!
	wait_for 30 listens_or_ended tcp $server && "${command[@]}" -P $PAIR_PORT "$ADDR" || status=$?
	((status == 0)) || kill $server 2>/dev/null
	wait $server && return $status
}

datagrams_over_libfabric() {
	carries 10000 fabric -p verbs -d "$DEV-dgram" -e dgram -S 512
}

# allreduce OPTION...: mpirun's options leave it only the transport that is under test.
allreduce() {
	local output

	output=$(carries $((4 * MIB)) timeout 200 mpirun --allow-run-as-root --oversubscribe -n 2 \
		--mca btl self "$@" hca-allreduce 2>&1) || fail "$output" || return
	equal "$(grep -c 'of 2 has the right sums' <<<"$output")" 2
}

allreduce_over_libfabric() {
	allreduce --mca pml cm --mca mtl ofi --mca mtl_ofi_provider_include 'verbs;ofi_rxm'
}

# allreduce_over_ucx TRANSPORTS: by itself, Open MPI takes UCX only for some vendors' adapters.
allreduce_over_ucx() {
	allreduce --mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any -x UCX_TLS="self,$1"
}
