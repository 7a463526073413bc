# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Commands go unanswered while a peer keeps sending and writing.  The driver gives
# a buffer back only once the adapter has stopped writing to it.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"
modprobe hca_test && faults_begin 2 && kmod_set patience $((COMMAND_TIMEOUT + 20)) || exit

before=$(model get poisoned_writes)
kmod_do stuck/open && model set poison 1 && model peer start && inject stuck || exit
check "every request completes, and its buffer is left alone" kmod_do stuck/endure
check "the adapter has written to no flushed buffer" equal "$(model get poisoned_writes)" "$before"
model peer stop && model set poison 0 && kmod_set patience 20
