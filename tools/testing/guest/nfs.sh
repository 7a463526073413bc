# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The kernel's NFS server and client on one device.

# shellcheck source=tools/testing/guest/users.sh
. "$TREE/tools/testing/guest/users.sh"

NFS_PORT=20049 SHARE=/run/nfs-share MOUNT=/run/nfs-mount

nfsd_start() {
	rpc.nfsd --no-nfs-version 3 --grace-time 10 --lease-time 10 --rdma=$NFS_PORT 2
}

nfs_serve() {
	mkdir -p $SHARE $MOUNT && mount -t tmpfs tmpfs $SHARE &&
		modprobe -a nfsd nfsv4 rpcrdma && mount -t nfsd nfsd /proc/fs/nfsd &&
		exportfs -o rw,fsid=0,insecure,no_root_squash "$ADDR:$SHARE" || return
	rpc.mountd --foreground --no-udp --no-tcp --no-nfs-version 3 &
	NFS_DAEMONS=($!)
	# With a record of its clients, the server need not wait out a grace period.
	mount --mkdir -t rpc_pipefs rpc_pipefs /run/rpc_pipefs || return
	nfsdcld --foreground --pipefsdir /run/rpc_pipefs &
	NFS_DAEMONS+=($!)
	wait_for 30 test -e /var/lib/nfs/nfsdcld/main.sqlite && nfsd_start
}

# nfs_mount [OPTIONS]
nfs_mount() {
	mount -t nfs -o "vers=4.2,proto=rdma,port=$NFS_PORT${1:+,$1}" "$ADDR:/" $MOUNT
}

nfs_stop() {
	umount $MOUNT && rpc.nfsd 0 && exportfs -u "$ADDR:$SHARE" && kill "${NFS_DAEMONS[@]}" ||
		return
	wait "${NFS_DAEMONS[@]}"
	umount /run/rpc_pipefs /proc/fs/nfsd $SHARE
}
