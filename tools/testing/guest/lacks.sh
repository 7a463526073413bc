# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What this adapter lacks that others of its kind have.  hca-verbs reads it from LACKS.

# The model is asked and not the driver, so that a driver which drops a feature fails.
modelled_lacks() {
	model_offers atomics || echo atomics
	if is_erdma; then
		(($(model get vectors) > 2)) || echo vectors
		model_offers multilevel && (($(model get log_mr_size) > 32)) || echo long-regions
		return
	fi
	! model_offers vf || echo vectors
	(($(model get qp_depth) > 32768 && $(model get srq_depth) > 32768)) || echo deep-queues
	! model_offers refuses_capabilities && { model_offers pacing || model_offers first_pacing; } ||
		echo pacing
}

# advertises INFO NAME LEAST: false also for an object that the device does not have.
advertises() {
	local value

	value=$(advertised "$2" "$1") && ((value >= $3))
}

# Of a real adapter, only the driver can tell.
advertised_lacks() {
	local info

	info=$(ibv_devinfo -v -d "$DEV") || return
	[[ $info != *ATOMIC_NONE* ]] || echo atomics
	advertises "$info" num_comp_vectors 2 || echo vectors
	advertises "$info" max_mr_size $((2 ** 32 + 1)) || echo long-regions
	advertises "$info" max_qp_wr 32768 && advertises "$info" max_srq_wr 32768 ||
		echo deep-queues
	grep -qs Pacing "/sys/kernel/debug/bnxt_re/$PCI/info" || echo pacing
}

if [[ $MODEL_FD ]]; then
	LACKS=$(modelled_lacks)
elif is_adapter; then
	LACKS=$(advertised_lacks)
fi
export LACKS
