# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Every kernel verb, with data compared.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
modprobe hca_test && kmod_use || exit

# Cases apply by capability, so one that is missing would have its cases skipped.
has_capabilities() {
	local -A wanted=([bnxt_re]="srq recv_sges read_sges")
	local name

	! is_adapter || ! model_offers atomics || wanted[$MODULE]+=" atomic"
	! is_native_roce || wanted[$MODULE]+=" native_roce"
	is_compat_mode || wanted[$MODULE]+=" cm_ipv6"
	for name in "$PROTO" ${wanted[$MODULE]}; do
		kmod_can "$name" || fail "the device lacks: $name" || return
	done
}

if is_erdma && is_iwarp && ! model_offers ipv6; then
	for name in rc/ipv6 cm/ipv6; do
		EXPECTED_FAILURES+=$'\n'"$name fails This adapter has no iWARP over IPv6."
	done
fi

check capabilities has_capabilities
kmod_run {attr,rc,mr,cq,queue,flush,limit,ud,srq,cm}/'*' load/each_object
