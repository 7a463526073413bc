# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# NFS over RDMA between the kernel's server and client.

# shellcheck source=tools/testing/guest/users.sh
. "$TREE/tools/testing/guest/users.sh"

port=20049 share=/run/nfs-share mnt=/run/nfs-mount

start_nfsd() {
	rpc.nfsd --no-nfs-version 3 --grace-time 10 --lease-time 10 --rdma=$port 2
}

start_server() {
	mkdir -p $share $mnt && mount -t tmpfs tmpfs $share &&
		modprobe -a nfsd nfsv4 rpcrdma && mount -t nfsd nfsd /proc/fs/nfsd &&
		exportfs -o rw,fsid=0,insecure,no_root_squash "$ADDR:$share" || return
	rpc.mountd --foreground --no-udp --no-tcp --no-nfs-version 3 &
	daemons=($!)
	# With a record of its clients, the server need not wait out a grace period.
	mount --mkdir -t rpc_pipefs rpc_pipefs /run/rpc_pipefs || return
	nfsdcld --foreground --pipefsdir /run/rpc_pipefs &
	daemons+=($!)
	wait_for 30 test -e /var/lib/nfs/nfsdcld/main.sqlite && start_nfsd
}

# The counters of the transport: how many read and write chunks it has used.
used_chunks() {
	local stats

	read -ra stats < <(grep 'xprt:.rdma' /proc/self/mountstats)
	((stats[12] > 0 && stats[13] > 0)) || fail "${stats[*]}"
}

pattern_reaches_server() {
	: >$mnt/pattern && dd if="$PATTERN" of=$mnt/pattern bs=1M oflag=direct status=none &&
		cmp "$PATTERN" $share/pattern
}

# A listing too long for a receive buffer comes back in a reply chunk.
lists_directory() {
	mkdir $share/many && touch $share/many/a-name-that-takes-room-{100..399} &&
		equal "$(cd $mnt/many && echo *)" "$(cd $share/many && echo *)"
}

reconnects() {
	rpc.nfsd 0 && start_nfsd && holds_pattern $mnt/pattern
}

stop() {
	umount $mnt && rpc.nfsd 0 && exportfs -u "$ADDR:$share" && kill "${daemons[@]}" || return
	wait "${daemons[@]}"
	umount /run/rpc_pipefs /proc/fs/nfsd $share
}

user_begin
check "NFS server starts" start_server || exit
check "NFS mounts over RDMA" mount -t nfs -o vers=4.2,proto=rdma,port=$port "$ADDR:/" $mnt || exit
check "NFS I/O verifies" verified_io $mnt/data
check "NFS writes reach the server's file" pattern_reaches_server
check "NFS used read and write chunks" used_chunks
check "NFS lists a large directory" lists_directory
check "NFS reconnects to a restarted server" reconnects
check "NFS unmounts" stop
user_end NFS
