# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The workload whose traces are compared for bnxt_re.

# shellcheck source=tools/testing/compare/parity/steps.sh
. "$TREE/tools/testing/compare/parity/steps.sh"
# shellcheck source=tools/testing/compare/parity/bnxt_extras.sh
. "$TREE/tools/testing/compare/parity/bnxt_extras.sh"

change_dscp() {
	model dscp 26 && wait_for 30 commands_rest 0.5
}

linux_tags() {
	[[ $OTHER == linux && $KERNEL == 6.12 ]] || because "the other driver sends no priority tags"
}

gids_changed() {
	(($(model get gid_changes) >= $1))
}

# Linux's driver looks at DCB every 30 s, and then modifies the port's three GIDs.
change_priority() {
	dcb app add dev "$NETDEV" dgram-port-prio 4791:3 && wait_for 60 gids_changed 3 &&
		change_link address add 192.0.2.99/24 dev "$NETDEV" &&
		change_link address del 192.0.2.99/24 dev "$NETDEV" &&
		dcb app flush dev "$NETDEV" && wait_for 60 gids_changed 6
}

# The driver answers P4's mark on a send with a fence of its own.
doubtful_send() {
	model set doubtful 1 && kmod_do rc/send && equal "$(model get doubtful)" 0
}

! is_physical_function || modprobe hca_vfs || exit
section load load || exit
if [[ $ONLY_LOAD ]]; then
	section unload driver_unload
	exit
fi
modprobe hca_test || exit
kernel_cases rc/{send,write,read,ipv6,zero_length,send_imm,write_imm,gather} \
	rc/{fence,unsignalled,signal_all} \
	mr/{page_counts,most_pages,odd_offsets,large_pages} \
	mr/{local_invalidate,remote_invalidate} bnxt/fenced_invalidate \
	cq/{solicited,every_vector} flush/{receives,post_after_error} \
	srq/{out_of_order,sges,last_wqe} ud/{ipv4,ipv6,imm_and_sges,qkeys,gsi}
if [[ $OTHER == linux ]] || ! model_offers register_at_once; then
	kernel_cases mr/dma
else
	skip mr/dma "Broadcom's driver allocates two keys for such a region, and leaks one"
fi
if [[ $OTHER == linux ]]; then
	kernel_cases srq/limit
else
	skip srq/limit "Broadcom's driver does not tell the adapter the limit"
fi

# The other drivers fail this case, but only after they have sent every request.
model mark rc/atomics && cat "$KMOD/rc/atomics" >/dev/null

user_steps queues resize rights pages three_levels huge_pages transitions rereg windows
section_if is_p4 doubtful-send doubtful_send
if [[ $OTHER == linux && $KERNEL == 7.3 ]]; then
	! shows_contexts || user_steps contexts
	extra_steps hca-verbs
else
	skip "contexts, and the interfaces of Linux 7.3" "the other driver is not that of Linux 7.3"
fi
network_steps
section dscp change_dscp
section_if linux_tags priority change_priority
section unload driver_unload
