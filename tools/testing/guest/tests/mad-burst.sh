# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Many MADs reach QP 1 at once.  On Broadcom's P4 each takes three entries of a CQ.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
modprobe hca_test && kmod_use || exit

# The model counts the overflow of a kernel CQ as a violation.
takes_burst() {
	local mads violations

	mads=$(model get peer.mads) && violations=$(model get violations) &&
		model mads "$1" && equal "$(model get peer.mads)" $((mads + $1)) && pause 1 &&
		equal "$(model get violations)" "$violations" && kmod_do cm/private_data
}

# The MAD layer keeps 512 receives posted.
for size in 215 350 500; do
	check "rdma_cm works after a burst of $size MADs" takes_burst $size || break
done
