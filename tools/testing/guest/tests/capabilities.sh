# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# A short run through all that a driver does differently on different firmware.  Between
# them, its lines in the plan have to take every branch on a capability.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/parts.sh
. "$TREE/tools/testing/guest/parts.sh"
# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
# shellcheck source=tools/testing/guest/bnxt-settings.sh
. "$TREE/tools/testing/guest/bnxt-settings.sh"
# shellcheck source=tools/testing/guest/options.sh
. "$TREE/tools/testing/guest/options.sh"

use_verbs() {
	# shellcheck source=tools/testing/guest/lacks.sh
	. "$TREE/tools/testing/guest/lacks.sh"
	kmod_use &&
		kmod_run rc/{send,read,atomics} mr/{dma,local_invalidate} ud/{ipv4,gsi} \
			srq/last_wqe flush/{receives,after_failed_request,reset_and_reuse} \
			limit/{qp_type,post_too_early}
	subtest hca-verbs device qp.unsupported-type qp.states rc.read srq.shared abi
}

counts_traffic() {
	local port=/sys/class/infiniband/$DEV/ports/1

	(($(<"$port/hw_counters/tx_pkts") > 0 && $(<"$port/counters/port_xmit_packets") > 0))
}

dumps_contexts_if_offered() {
	local kind status=0

	if ! shows_contexts; then
		matches "$(rdma -r resource show cq dev "$DEV" 2>&1)" 'not supported'
		return
	fi
	kmod_do bnxt/open_srq || return
	for kind in cq srq; do
		matches "$(rdma -j -r resource show $kind dev "$DEV")" '"data":\[[0-9]' || status=1
	done
	kmod_do step/close && return $status
}

# The bit is the one for relaxed ordering in the device control register.
keeps_order_if_told() {
	local before status=0

	before=$(model get relaxed_regions) && setpci -s "$PCI" CAP_EXP+8.w=0:10 || return
	passes hca-verbs direct-relaxed && equal "$(model get relaxed_regions)" "$before" || status=1
	setpci -s "$PCI" CAP_EXP+8.w=10:10 && return $status
}

refuses_no_gids() {
	driver_unload && set_options max_gid=0 && dmesg -C && modprobe bnxt_re &&
		wait_for 60 logged "cannot set up the GID table" && ! find_device && reload_with
}

# bnxt_en has been loaded before the offer, and so has reserved no block of counters for it.
sniffer_needs_only_vnic() {
	reload_with mirror=1 && passes hca-verbs sniffer.sees-roce &&
		reload_with mirror=1 refuses_configuration=1 && passes hca-verbs no-sniffer.refused
}

# Unlike debugfs, configfs has these files on every firmware.
coalescing_is_set_if_offered() {
	local file=/sys/kernel/config/bnxt_re/$PCI/cq_coal_cfg/normal_maxbuf value

	mount_configfs || return
	if model_offers coalescing; then
		read -r value <"$file" && echo "$value" >"$file"
	else
		matches "$(cat "$file" 2>&1)" 'not supported' &&
			matches "$({ echo 1 >"$file"; } 2>&1)" 'not supported'
	fi
}

is_plain_p5() {
	[[ $ADAPTER == bnxt-p5 && $(model get push) == 1 ]] || because "one adapter is enough"
}

try_bnxt_re() {
	use_verbs
	check "the port counts the traffic" wait_for 10 counts_traffic
	check "contexts are dumped if the firmware offers that" dumps_contexts_if_offered
	check "ordering stays strict if PCIe says so" keeps_order_if_told
	check "coalescing can be set if the firmware offers it" coalescing_is_set_if_offered
	part "$TREE/tools/testing/guest/tests/bnxt-extras.sh"
	check_if is_plain_p5 "the sniffer needs a VNIC, but no block of counters" sniffer_needs_only_vnic
	check_if is_plain_p5 "an adapter without GIDs is refused" refuses_no_gids
	! is_physical_function || part "$TREE/tools/testing/guest/tests/stuck-channel.sh"
}

# unloads_unconfirmed VERSION COMPLAINTS: only version 2 has to confirm a reset.
unloads_unconfirmed() {
	reload_with "hardware_version=$1" && model set confirms_reset 0 && dmesg -C && driver_unload &&
		model set confirms_reset 1 && equal "$(dmesg | grep -c 'not finished its reset')" "$2"
}

refuses_ipv6() {
	! kmod_do rc/ipv6 2>/dev/null && logged "no iWARP over IPv6"
}

try_erdma() {
	# shellcheck source=tools/testing/guest/erdma-options.sh
	. "$TREE/tools/testing/guest/erdma-options.sh"
	use_verbs
	kmod_run rc/ipv6
	check_if is_iwarp "an IPv4 peer cannot claim IPv6" passes hca-verbs mpa.cookie-claims-ipv6
	check "the report names the mode" grep -qx "adapter $ADAPTER" \
		"/sys/kernel/debug/erdma/$PCI/firmware"
	check "an adapter that turns out to have no QPs is refused" no_qps_after_all
	check "the driver loads on an adapter that offers the least" reload_with atomics=0 \
		multilevel=0 context_doorbells=0 ipv6=0 hardware_version=2 firmware_version=0x10203 ||
		return
	use_verbs
	check_if is_iwarp "IPv6 is refused" refuses_ipv6
	check "version 1 need not confirm a reset" unloads_unconfirmed 1 0
	check "version 2 has to" unloads_unconfirmed 2 1
}

if [[ ${PCI2-} ]]; then
	part "$TREE/tools/testing/guest/tests/bond.sh"
	part "$TREE/tools/testing/guest/tests/bond-rules.sh"
	exit
fi

modprobe hca_test || exit
"try_$MODULE"
