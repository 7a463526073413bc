# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Verified I/O to one NVMe-oF namespace by two paths: the adapter, and TCP.

# shellcheck source=tools/testing/guest/nvmeof.sh
. "$TREE/tools/testing/guest/nvmeof.sh"
# shellcheck source=tools/testing/guest/kills.sh
. "$TREE/tools/testing/guest/kills.sh"

TCP_PORT=$NVMET/ports/4421

# The target listens on every address, which is what outlasts a device.
paths_serve() {
	ADDR=0.0.0.0 nvme_serve 16M && mkdir "$TCP_PORT" &&
		echo tcp >"$TCP_PORT/addr_trtype" && echo ipv4 >"$TCP_PORT/addr_adrfam" &&
		echo 127.0.0.1 >"$TCP_PORT/addr_traddr" && echo 4421 >"$TCP_PORT/addr_trsvcid" &&
		ln -s "$SUBSYSTEM" "$TCP_PORT/subsystems/"
}

paths_begin() {
	modprobe -a nvmet_tcp nvme_tcp && echo 4 >/sys/module/nvme_core/parameters/io_timeout &&
		{ [[ -d $TCP_PORT ]] || paths_serve; } && trap paths_end EXIT && rdma_path_connect &&
		connect_by tcp 127.0.0.1 4421 && wait_for 30 find_namespace &&
		echo round-robin >"/sys/block/${DISK##*/}/device/iopolicy"
}

# connect_by TRANSPORT ADDRESS PORT
connect_by() {
	local options=transport=$1,traddr=$2,trsvcid=$3,nqn=$NQN,hostnqn=$HOST_NQN,hostid=$HOST_ID

	echo "$options,nr_io_queues=1,queue_size=16,reconnect_delay=2,keep_alive_tmo=3600" \
		>/dev/nvme-fabrics
}

rdma_path_connect() {
	modprobe nvme_rdma && connect_by rdma "$ADDR" 4420
}

# Sets RDMA_PATH to the controller's directory.
find_rdma_path() {
	for RDMA_PATH in /sys/class/nvme/*; do
		holds "$RDMA_PATH/transport" rdma && return 0
	done
	return 1
}

# path_is_past COUNT: the RDMA path has completed more writes than that.
path_is_past() {
	read -r _ _ _ _ WRITES _ <"$(echo "$RDMA_PATH"/nvme*c*n*)/stat" && ((WRITES > $1))
} 2>/dev/null

# The controller is still there, has reconnected by itself, and is being used.
rdma_path_carries() {
	find_rdma_path || fail "the host has deleted its controller" || return
	wait_for 90 holds "$RDMA_PATH/state" live && wait_for 30 path_is_past -1 &&
		wait_for 60 path_is_past $((WRITES + 4))
}

paths_end() {
	[[ -z $FIO ]] || io_stop
	while find_controller; do
		nvme_disconnect
	done
	echo 30 >/sys/module/nvme_core/parameters/io_timeout
	if nvme_may_stop; then
		rm "$TCP_PORT/subsystems/$NQN" && rmdir "$TCP_PORT" && nvme_stop || return
	fi
	faults_end
}
