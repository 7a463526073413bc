# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# NFS over RDMA between the kernel's server and client.

# shellcheck source=tools/testing/guest/nfs.sh
. "$TREE/tools/testing/guest/nfs.sh"

# The counters of the transport: how many read and write chunks it has used.
used_chunks() {
	local stats

	read -ra stats < <(grep 'xprt:.rdma' /proc/self/mountstats)
	((stats[12] > 0 && stats[13] > 0)) || fail "${stats[*]}"
}

pattern_reaches_server() {
	: >$MOUNT/pattern && dd if="$PATTERN" of=$MOUNT/pattern bs=1M oflag=direct status=none &&
		cmp "$PATTERN" $SHARE/pattern
}

# A listing too long for a receive buffer comes back in a reply chunk.
lists_directory() {
	mkdir $SHARE/many && touch $SHARE/many/a-name-that-takes-room-{100..399} &&
		equal "$(cd $MOUNT/many && echo *)" "$(cd $SHARE/many && echo *)"
}

reconnects() {
	rpc.nfsd 0 && nfsd_start && holds_pattern $MOUNT/pattern
}

user_begin
check "NFS server starts" nfs_serve || exit
check "NFS mounts over RDMA" nfs_mount || exit
check "NFS I/O verifies" verified_io $MOUNT/data
check "NFS writes reach the server's file" pattern_reaches_server
check "NFS used read and write chunks" used_chunks
check "NFS lists a large directory" lists_directory
check "NFS reconnects to a restarted server" reconnects
check "NFS unmounts" nfs_stop
user_end NFS
