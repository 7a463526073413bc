# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# All streaming DMA goes through a small bounce pool, as in a confidential VM.
# The boot needs --append swiotlb=4096,force.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
modprobe hca_test && kmod_use || exit

pool=/sys/kernel/debug/swiotlb

# The buffers of a connection take slots of the pool.
buffers_bounce() {
	local before

	before=$(<$pool/io_tlb_used) && kmod_do step/open || return
	(($(<$pool/io_tlb_used) > before)) || fail "the kernel does not bounce"
}

# A mapping takes a slot at least, so this is twice what the pool could hold.
mrs_take_nothing() {
	local before taken

	before=$(<$pool/io_tlb_used) && kmod_set count $((2 * $(<$pool/io_tlb_nslabs))) &&
		kmod_do step/hoard || return
	taken=$(($(<$pool/io_tlb_used) - before))
	# Ethernet shares the pool.
	((taken < 32)) || fail "the MRs have taken $taken slots"
}

check "buffers go through the pool" buffers_bounce &&
	check "fast-registration MRs take nothing from it" mrs_take_nothing &&
	check "traffic works, also through the last MR" \
		kmod_do step/{use_hoard,recv_chain,send_chain}
kmod_do step/close && kmod_use || exit
check "rdma_cm's messages pass through the pool" kmod_do cm/private_data
