# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The guest powers off under I/O and under a process that holds queues.  The
# model then reports any object that is still running.  No test can follow.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/paths.sh
. "$TREE/tools/testing/guest/paths.sh"

# shellcheck disable=SC2317
unplug() { : >"$SCRATCH/holding" && sleep infinity; }
export -f unplug

under_load() {
	hca-verbs unplug.in-use >"$OUT/unplug.log" &
	paths_begin && io_start "$DISK" && rdma_path_carries &&
		wait_for 30 test -e "$SCRATCH/holding" && model set empty_at_exit 1
}

check "the adapter is busy at shutdown" under_load || exit
ktap_end
echo "lab:end $?"
power_off
