# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Verified I/O to ext4 on NVMe-oF, whose only path is the adapter.

# shellcheck source=tools/testing/guest/paths.sh
. "$TREE/tools/testing/guest/paths.sh"

MOUNT=$SCRATCH/mount NVME_CORE=/sys/module/nvme_core/parameters

# mounted_begin ADMIN-TIMEOUT: call faults_begin first.
mounted_begin() {
	modprobe -a ext4 nvme_rdma && echo 4 >$NVME_CORE/io_timeout &&
		echo "$1" >$NVME_CORE/admin_timeout || return
	# A target on every address outlasts a device.  The debug kernel may still have one.
	[[ -d $PORT ]] || ADDR=0.0.0.0 nvme_serve 16M || return
	trap mounted_end EXIT
	nvme_connect --nr-io-queues=1 --queue-size=16 --ctrl-loss-tmo=-1 &&
		mkfs.ext4 -qF -E nodiscard,lazy_itable_init=0,lazy_journal_init=0 "$DISK" || return
	# The disk is in memory, and must not take more of that as it is written.
	fallocate -l 16M "$SCRATCH/disk" && mkdir -p "$MOUNT" &&
		mount -o errors=remount-ro,commit=1 "$DISK" "$MOUNT" && io_start "$MOUNT/file" &&
		filesystem_works
}

# The host has kept its controller, fio goes on, and the journal takes a commit.
filesystem_works() {
	rdma_path_carries && { [[ -d /proc/$FIO ]] || fail "fio has ended"; } &&
		echo "$SECONDS" >"$MOUNT/stamp" && sync "$MOUNT/stamp" &&
		equal "$(<"/sys/fs/ext4/${DISK##*/}/errors_count")" 0
}

# reads_are_past COUNT: this sets READS.
reads_are_past() {
	read -r READS _ <"$(echo "$RDMA_PATH"/nvme*c*n*)/stat" && ((READS > $1))
}

# fio verifies its blocks after every eighth write.
verifies_more() {
	reads_are_past -1 && wait_for 30 reads_are_past $((READS + 4))
}

# This ends the I/O and unmounts.
filesystem_is_whole() {
	local report

	verifies_more && io_stop && umount "$MOUNT" || return
	report=$(e2fsck -fn "$DISK" 2>&1) || fail "$report"
}

# After a failure, I/O may be waiting for a path.  Disconnecting ends it.
mounted_end() {
	nvme_disconnect
	[[ -z $FIO ]] || io_stop 2>/dev/null
	! mountpoint -q "$MOUNT" || umount "$MOUNT"
	echo 30 >$NVME_CORE/io_timeout
	echo 60 >$NVME_CORE/admin_timeout
	! nvme_may_stop || nvme_stop || return
	faults_end
}
