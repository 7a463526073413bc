# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The adapter is killed at seeded moments under I/O that has a second path, and
# comes back with no help.  With ADAPTIVE set, ib_core moderates the CQs.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/paths.sh
. "$TREE/tools/testing/guest/paths.sh"

faults_begin 2 || exit
[[ -z $ADAPTIVE ]] || rdma dev set "$DEV" adaptive-moderation on || exit
check "two paths connect" paths_begin && io_start "$DISK" &&
	check "the adapter's path carries I/O" rdma_path_carries || exit
while ((KILLED < ${KILLS:-4})); do
	check "NVMe-oF reconnects after kill $((KILLED + 1))" recovers rdma_path_carries || exit
done
check "fio saw no error and no wrong byte" io_stop
