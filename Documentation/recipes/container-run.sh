#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Usage: [MEMLOCK=BYTES] container-run.sh NAMESPACE RDMA-DEVICE USER COMMAND...
set -eu

# "ip netns exec" also gives the rest of this script mounts of its own.
[ "${1-}" = --inside ] || exec ip netns exec "${1:?name a namespace}" "$0" --inside "$@"
namespace=$2 device=$3 user=$4
shift 4

if [ ! -e "/sys/class/infiniband/$device/node_guid" ]; then
	echo "container-run.sh: $namespace sees no RDMA device \"$device\"" >&2
	exit 1
fi
uverbs=$(grep -lxFe "$device" /sys/class/infiniband_verbs/uverbs*/ibdev)
group=$(id -g "$user")

# The container gets two nodes: the device's own, and that of the connection manager.
mount -t tmpfs -o mode=755 tmpfs /dev/infiniband
for node in "${uverbs%/*}" /sys/class/misc/rdma_cm; do
	IFS=: read -r major minor <"$node/dev"
	mknod -m 666 "/dev/infiniband/${node##*/}" c "$major" "$minor"
done

# Queues and memory regions count as locked memory.
exec prlimit --memlock="${MEMLOCK:-unlimited}" \
	setpriv --reuid="$user" --regid="$group" --clear-groups --no-new-privs -- "$@"
