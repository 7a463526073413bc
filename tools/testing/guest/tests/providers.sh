# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What our providers add, with the data compared.  The guest needs --providers.

# shellcheck source=tools/testing/guest/lacks.sh
. "$TREE/tools/testing/guest/lacks.sh"
# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

# The stock provider for bnxt_re has ibv_wr_start() from rdma-core 56 on.
has_extended_qps() {
	local library

	library=$(realpath /usr/lib/*/libibverbs.so.1) library=${library%.*}
	((${library##*.} >= 56)) || because "this rdma-core has no extended QPs for bnxt_re"
}

kernel_listens() {
	[[ $(rdma resource show cm_id) == *:18600* ]]
}

invalidates_kernel_key() {
	local kernel status=0

	modprobe hca_test && kmod_use || return
	kmod_do program/invalidates &
	kernel=$!
	wait_for 20 kernel_listens && passes hca-verbs to-kernel.send-with-invalidate || status=1
	wait $kernel || status=1
	rmmod hca_test && return $status
}

on_our_driver() {
	subtest hca-verbs added
	if is_bnxt_re; then
		subtest hca-verbs bind
		check_if has_extended_qps "hca-verbs batch" hca-verbs batch
		return
	fi
	check_if has_udmabuf "hca-verbs dmabuf.mr" hca-verbs dmabuf.mr
	subtest hca-verbs refused.window
	if is_iwarp || is_compat_mode; then
		subtest hca-verbs refused.address-handle
		return
	fi
	subtest hca-verbs ud qp.reset-and-reuse
	check ibv_ud_pingpong pingpong ud -e -s 512
}

on_linux_driver() {
	subtest hca-verbs refused added.errno added.reset-spares-others
}

check "a send invalidates a kernel user's key" invalidates_kernel_key
if is_ours; then
	on_our_driver
else
	on_linux_driver
fi
