# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Adapters whose doorbells do not suit a kernel with 64 KiB pages: a Broadcom VF, and
# an erdma without private doorbell pages.  Needs --no-load.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"

function_is_refused() {
	modprobe bnxt_re && wait_for 30 logged "doorbells need a kernel with pages below 64 KiB" &&
		! find_device && rmmod bnxt_re && model_is_empty
}

users_are_refused() {
	! ibv_devinfo -d "$DEV" && logged "needs a kernel with 4 KiB pages"
}

kernel_consumers_work() {
	modprobe hca_test && kmod_use && kmod_do rc/both_ways
}

modprobe -a ib_uverbs rdma_ucm || exit
if [[ $MODULE == bnxt_re ]]; then
	check "the function is refused, with the reason" function_is_refused
else
	check "the driver loads" driver_load || exit
	check "a process is refused, with the reason" users_are_refused
	check "the kernel's consumers work" kernel_consumers_work
fi
