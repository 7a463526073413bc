# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The adapter is killed under iSER, which has no other path and must wait for it.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/iser.sh
. "$TREE/tools/testing/guest/iser.sh"
# shellcheck source=tools/testing/guest/kills.sh
. "$TREE/tools/testing/guest/kills.sh"

# writes_are_past COUNT: the disk has completed more writes than that.
writes_are_past() {
	read -r _ _ _ _ WRITES _ <"/sys/block/${DISK##*/}/stat" && ((WRITES > $1))
}

faults_begin 2 && iser_begin || exit
trap 'iser_end; faults_end' EXIT
iser_serve 0.0.0.0 && iser_log_in && io_start "$DISK" &&
	check "iSER carries I/O" io_goes_on || exit
while ((KILLED < ${KILLS:-2})); do
	check "iSER reconnects after kill $((KILLED + 1))" recovers io_goes_on || exit
done
check "fio saw no error and no wrong byte" io_stop
check "iSER logs out" iser_log_out
user_end iSER
