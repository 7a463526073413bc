# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Interrupt moderation of kernel CQs, with periods that the consumer sets.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
modprobe hca_test && kmod_use || exit

kmod_run 'moderation/*'
