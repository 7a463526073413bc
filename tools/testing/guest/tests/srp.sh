# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# SRP between LIO and the kernel's initiator, connected by the RDMA CM.

# shellcheck source=tools/testing/guest/users.sh
. "$TREE/tools/testing/guest/users.sh"

port=5555
disk=$LIO/core/iblock_0/disk0
# An ACL may be an IP address only if the target is named by its port GUID.
read -r gid <"/sys/class/infiniband/$DEV/ports/1/gids/0"
tpg=$LIO/srpt/${gid:20}/tpgt_1

# On erdma the target makes an MR for every other send queue entry before it
# accepts; with the default 4096, an emulated CPU outlasts the initiator's wait.
# Without MRs, each large command takes many entries.
[[ $MODULE == erdma ]] && sq_size=128 || sq_size=2048

start_target() {
	modprobe -a ib_srpt ib_srp &&
		mkdir -p "$disk" "$tpg/lun/lun_0" "$tpg/acls/$ADDR/lun_0" &&
		echo "udev_path=$BACKING" >"$disk/control" && echo 1 >"$disk/enable" &&
		ln -s "$disk" "$tpg/lun/lun_0/disk0" &&
		ln -s "$tpg/lun/lun_0" "$tpg/acls/$ADDR/lun_0/disk0" &&
		echo "$sq_size" >"$tpg/attrib/srp_sq_size" &&
		echo $port >"$LIO/srpt/discovery_auth/rdma_cm_port" && echo 1 >"$tpg/enable"
}

add_target() {
	local guid

	read -r guid </sys/module/ib_srpt/parameters/srpt_service_guid
	guid=${guid#0x}
	echo "id_ext=$guid,ioc_guid=$guid,src=$ADDR,dest=$ADDR:$port,queue_size=16,max_sect=2048" \
		>"/sys/class/infiniband_srp/srp-$DEV-1/add_target"
}

# The initiator refuses a target for a moment after its old port has gone.
log_in() {
	wait_for 30 add_target && wait_for 30 find_disk
}

logged_out() {
	! compgen -G '/sys/class/srp_remote_ports/*' >/dev/null
}

log_out() {
	echo 1 | tee /sys/class/srp_remote_ports/*/delete >/dev/null && wait_for 30 logged_out
}

logs_in_again() {
	log_out && log_in && holds_pattern "$DISK"
}

stop() {
	log_out && lio_end "$tpg" && rmdir "$LIO/srpt" && rmmod ib_srp ib_srpt
}

user_begin && lio_begin || exit
check "SRP target starts" start_target || exit
check "SRP logs in" log_in || exit
check "SRP I/O verifies" verified_io "$DISK"
check "SRP writes reach the target's disk" pattern_reaches "$DISK" "$BACKING"
check "SRP logs in again and reads them back" logs_in_again
check "SRP logs out" stop
user_end SRP
