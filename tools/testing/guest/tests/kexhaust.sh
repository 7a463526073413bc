# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# A kernel user runs out of QPs, CQs and MRs.  This leaves the adapter with small
# limits, so it comes last in a boot.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
modprobe hca_test && driver_unload || exit

if [[ $MODULE == erdma ]]; then
	model set qp_blocks 1
else
	model set max_qp 200 && model set max_cq 200 && model set max_mr 200
fi && driver_load && kmod_use && kmod_run 'exhaust/*'
