# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# An NVMe-oF target and a host on one device, set up by the manual's recipes.
# This runs on real hosts too, so it touches only what it has made.

# shellcheck source=tools/testing/guest/users.sh
. "$TREE/tools/testing/guest/users.sh"

NVMET=/sys/kernel/config/nvmet
NQN=nqn.2026-01.com.example:disk0
HOST_ID=6c616200-0000-4000-8000-000000000001
HOST_NQN=nqn.2014-08.org.nvmexpress:uuid:$HOST_ID
SUBSYSTEM=$NVMET/subsystems/$NQN
PORT=$NVMET/ports/4420

# nvme_serve SIZE: export BACKING, a loop device on a scratch file.
nvme_serve() {
	modprobe -a loop nvmet_rdma || return
	[[ -d $NVMET ]] || mount -t configfs configfs /sys/kernel/config || return
	[[ ! -e $SUBSYSTEM && ! -e $PORT ]] ||
		fail "the target already has $SUBSYSTEM or $PORT" || return
	truncate -s "$1" "$SCRATCH/disk" &&
		BACKING=$(losetup --find --show "$SCRATCH/disk") || return
	trap nvme_stop EXIT
	"$RECIPES/nvmeof-target.sh" "$ADDR" "$BACKING" $HOST_NQN
}

# Sets CONTROLLER to the sysfs directory of our controller.
find_controller() {
	for CONTROLLER in /sys/class/nvme/*; do
		holds "$CONTROLLER/subsysnqn" $NQN && holds "$CONTROLLER/hostnqn" $HOST_NQN &&
			return 0
	done
	return 1
}

# Sets DISK to our namespace: the one block device with our subsystem behind it.
find_namespace() {
	local path

	for path in /sys/block/nvme*; do
		DISK=/dev/${path##*/}
		holds "$path/device/subsysnqn" $NQN && [[ -b $DISK ]] && return 0
	done
	return 1
}

# nvme_connect [OPTION...]
nvme_connect() {
	! find_namespace || fail "this host already uses $NQN" || return
	"$RECIPES/nvmeof-host.sh" "$ADDR" --hostnqn=$HOST_NQN --hostid=$HOST_ID \
		--reconnect-delay=1 --keep-alive-tmo=60 "$@" &&
		find_controller && wait_for 30 find_namespace
}

nvme_disconnect() {
	! find_controller || echo 1 >"$CONTROLLER/delete_controller"
}

# Linux's target can take its configuration lock inside a connection's CM handler,
# and closes its listener under that lock.  Lockdep takes the two for one rdma_cm_id,
# reports a cycle and turns itself off, so on the debug kernel a target stays.
nvme_may_stop() {
	[[ -z $DEBUG_KERNEL ]] || because "a target cannot be stopped on the debug kernel"
}

# Undo as much as nvme_serve and nvme_connect have done.
nvme_stop() {
	local path

	trap - EXIT
	nvme_disconnect
	rm -f "$PORT/subsystems/$NQN" "$SUBSYSTEM/allowed_hosts/$HOST_NQN"
	for path in "$PORT" "$SUBSYSTEM"{/namespaces/1,} "$NVMET/hosts/$HOST_NQN"; do
		[[ ! -d $path ]] || rmdir "$path" || return
	done
	losetup --detach "$BACKING" && rm "$SCRATCH/disk"
}
