# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What only a model can cause or see: error events, pushes, the doorbell FIFO.

provider_pushes() {
	local before

	before=$(model get pushes) && subtest hca-verbs rc.inline &&
		(($(model get pushes) > before))
}

overflowed() {
	(($(model get fifo_overflows) > overflows))
}

floods_over() {
	FLOOD_SECONDS=1 hca-verbs flood >/dev/null && overflowed
}

# With the fill level hidden nobody paces, which shows that the flood is enough.
unpaced_flood_overflows() {
	overflows=$(model get fifo_overflows)
	model set fifo_hidden 1 && model set fifo_drain 2000 && wait_for 60 floods_over
}

# paced_flood_fits SECONDS: the FIFO must fill somewhat, or nothing was shown.
paced_flood_fits() {
	model set fifo_hidden 0 && model set fifo_drain 0 && hca-verbs rc.send >/dev/null &&
		model set fifo_peak 0 && model set fifo_drain 2000 || return
	overflows=$(model get fifo_overflows)
	FLOOD_SECONDS=$1 subtest hca-verbs flood || return
	echo "# at most $(model get fifo_peak) doorbells waited"
	! overflowed && (($(model get fifo_peak) > 500))
}

subtest hca-verbs model || exit
check_if is_bnxt_re "the provider's pushes reach the adapter" provider_pushes
start=$SECONDS
check_if is_bnxt_re "a user's doorbell flood overflows the FIFO without pacing" \
	unpaced_flood_overflows
check_if is_bnxt_re "a longer flood fits with pacing" paced_flood_fits $((SECONDS - start + 2))
[[ $MODULE != bnxt_re ]] || model set fifo_drain 0
