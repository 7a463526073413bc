# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# erdma has only as many event queues as its QPs allow.  This needs --cpus 8.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/erdma-options.sh
. "$TREE/tools/testing/guest/erdma-options.sh"
modprobe hca_test && kmod_use || exit

# has_vectors BLOCKS NUMBER
has_vectors() {
	kmod_reload_with "qp_blocks=$1" && equal "$(advertised num_comp_vectors)" "$2" &&
		kmod_do cq/every_vector
}

check "one block of QPs has seven completion vectors" has_vectors 1 7
check "two have one for each CPU" has_vectors 2 8
