# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# An erdma with 131,072 QPs.  This sends half a million commands.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/erdma-options.sh
. "$TREE/tools/testing/guest/erdma-options.sh"
modprobe hca_test && kmod_use || exit

kmod_reload_with qp_blocks=128 || exit
kmod_run erdma/all_queues erdma/wide_ids
