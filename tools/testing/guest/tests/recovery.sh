# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The adapter is killed at seeded moments under I/O that has a second path, and
# comes back with no help.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/paths.sh
. "$TREE/tools/testing/guest/paths.sh"

ERDMA_RESTARTS=3

gave_up() {
	since_the_kill | grep -q "giving up after $ERDMA_RESTARTS restarts"
}

restarts_are_bounded() {
	kill_adapter && wait_for 90 gave_up && pause 2 && equal "$(device_index)" "" &&
		echo 1 >"/sys/bus/pci/devices/$PCI/reset" && wait_for 60 device_ready &&
		rdma_path_carries
}

faults_begin 2 && check "two paths connect" paths_begin && io_start "$DISK" &&
	check "the adapter's path carries I/O" rdma_path_carries || exit
while ((KILLED < ${KILLS:-ERDMA_RESTARTS})); do
	check "NVMe-oF reconnects after kill $((KILLED + 1))" recovers rdma_path_carries || exit
done
if [[ $MODULE == erdma ]] && ((KILLED == ERDMA_RESTARTS)); then
	check "after three restarts the adapter is left alone until a reset" restarts_are_bounded
fi
check "fio saw no error and no wrong byte" io_stop
