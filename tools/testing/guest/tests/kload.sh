# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Rings and 16-bit indices wrap, and a kernel caller floods the doorbells.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
modprobe hca_test && kmod_use || exit

kmod_run load/{wrap,wrap_srq,flood}
