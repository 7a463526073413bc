# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# rdma-core's own tests of what our providers add.  The guest needs --providers.
# "make conformance" runs the whole suite, and also the few such tests that cannot pass.
# For our drivers only.

if is_erdma; then
	tests=(rereg_access rereg_atomic AHTest cq_events_ud ro_ud_traffic async_udp_traffic
		create_cq_bad_flow)
else
	tests=(rereg_access_bad_flow rereg_addr rereg_pd MWTest qp_ex_rc_bind_mw)
fi

# The suite's exit status does not depend on its results.
all_pass() {
	local output pattern

	output=$(pyverbs-suite --dev "$DEV" --gid "$GID_INDEX" "$@" 2>"$OUT/pyverbs.log") || return
	echo "  ${output//$'\n'/$'\n'  }"
	for pattern; do
		matches "$output" "$pattern" || return
	done
	[[ $output != *@("not ok"|" # SKIP")* ]]
}

check "pyverbs' tests of our additions" all_pass "${tests[@]}"
