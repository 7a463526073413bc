# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The adapter is killed under NFS, which has no other path and must wait for it.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/nfs.sh
. "$TREE/tools/testing/guest/nfs.sh"
# shellcheck source=tools/testing/guest/kills.sh
. "$TREE/tools/testing/guest/kills.sh"

# writes_are_past COUNT: the client has completed more writes than that.
writes_are_past() {
	read -r _ WRITES _ < <(grep ' WRITE:' /proc/self/mountstats) && ((WRITES > $1))
}

# On RoCE the client first waits for an answer to its disconnection.
CM_PERIOD_MS=5000

unloads_when_dead() {
	hang_adapter && within $((LIMIT_MS + CM_PERIOD_MS)) driver_unload && revive && io_goes_on
}

# The client gives a connection up when a call has waited 4 s.
faults_begin 2 && user_begin && nfs_serve && nfs_mount timeo=40 && io_start $MOUNT/data &&
	check "NFS carries I/O" io_goes_on || exit
while ((KILLED < ${KILLS:-2})); do
	check "NFS reconnects after kill $((KILLED + 1))" recovers io_goes_on || exit
done
check "rmmod under NFS on a dead adapter takes one timeout" unloads_when_dead || exit
check "fio saw no error and no wrong byte" io_stop
check "NFS unmounts" nfs_stop
user_end NFS
