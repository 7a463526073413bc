#!/busybox sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=dash
#
# The initrd's init: mount what the host shares, and hand over to "init".
# The kernel's command line sets TREE, the type of the SHARES, and perhaps a LAYER,
# which is a directory of the cache that is laid over the root.
#
# Reads: tools/testing/guest/init
set -e

share() {
	mkdir -p "$2"
	case $SHARES in
	9p) mount -t 9p -o "trans=virtio,cache=loose,msize=512000,$3" "$1" "$2" ;;
	*) mount -t "$SHARES" -o "$3" "$1" "$2" ;;
	esac
}

/busybox mkdir -p /proc
/busybox mount -t proc proc /proc
# With "lab run --initrd", another initramfs has run first and has loaded some of them.
for module in /*.ko; do
	[ ! -e "$module" ] || insmod "$module" || true
done

share root /lower ro
share cache /cache ro
mkdir /changes /new
mount -t tmpfs -o size=75% tmpfs /changes
mkdir /changes/upper /changes/work
mount -t overlay -o "lowerdir=${LAYER:+/cache/$LAYER:}/lower" \
	-o upperdir=/changes/upper,workdir=/changes/work overlay /new
share tree "/new$TREE" ro
mkdir -p /new/var/cache/lab
mount --bind /cache /new/var/cache/lab
share run /new/lab rw

cd /new
mount --move . /
exec chroot . "$TREE/tools/testing/guest/init"
