# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Run the server and the client of a packaged RDMA program against each other.

PAIR_PORT=$((20000 + RANDOM % 10000))

cm_listens() {
	[[ $(rdma resource show cm_id) == *LISTEN*:$PAIR_PORT* ]]
}

tcp_listens() {
	local entry

	printf -v entry ':%04X 0+:0000 0A' "$PAIR_PORT"
	grep -qsE "$entry" /proc/net/tcp /proc/net/tcp6
}

listens_or_ended() {
	"$1_listens" || [[ ! -d /proc/$2 ]]
}

# pair cm|tcp SERVER-ARGUMENTS CLIENT-ARGUMENTS COMMAND...
# Both sides must succeed; only the client's output is shown unless one fails.
pair() {
	local server status=0

	((PAIR_PORT++))
	# shellcheck disable=SC2086 # lists of words
	timeout 90 "${@:4}" -p $PAIR_PORT $2 >"$SCRATCH/server" 2>&1 &
	server=$!
	# shellcheck disable=SC2086
	wait_for 30 listens_or_ended "$1" $server &&
		timeout 90 "${@:4}" -p $PAIR_PORT $3 2>&1 || status=$?
	((status == 0)) || kill $server 2>/dev/null
	wait $server || status=$?
	((status == 0)) || fail "the server said: $(<"$SCRATCH/server")"
}

# rping_pair ADDRESS ROUNDS SIZE: sends, reads and writes, with the data compared.
rping_pair() {
	local rounds

	pair cm -s "-c -v" rping -V -a "$1" -C "$2" -S "$3" >"$SCRATCH/client" ||
		fail "the client said: $(cut -c-100 "$SCRATCH/client")" || return
	rounds=$(grep -c '^ping data' "$SCRATCH/client")
	equal "$rounds" "$2"
}

# pingpong rc|ud|srq [OPTION...]: -c has it check the data that arrives.
pingpong() {
	local output

	output=$(pair tcp "" "$ADDR" "ibv_$1_pingpong" -d "$DEV" -g "$GID_INDEX" -c -n 50 \
		-r 32 "${@:2}") || fail "$output" || return
	echo "$output"
	[[ $output == *"50 iters in"* && "$output$(<"$SCRATCH/server")" != *invalid* ]]
}

# The stock erdma provider makes no address handles, and erdma has no SRQ.
has_ud_and_srq() {
	[[ $PROTO == roce && $MODULE != erdma ]] || because "user space has no UD and no SRQs here"
}
