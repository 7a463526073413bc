#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Usage: container-vf.sh NAMESPACE VF-NETDEV ADDRESS/PREFIX [TYPE-OF-SERVICE]
set -eu
namespace=$1 netdev=$2 address=$3 tos=${4-}

die() {
	echo "container-vf.sh: $*" >&2
	exit 1
}

device=$(ls "/sys/class/net/$netdev/device/infiniband" 2>/dev/null) || device=
[ -n "$device" ] || die "$netdev has no RDMA device here; hca-doctor says why"
rdma system show | grep -q 'netns exclusive' || rdma system set netns exclusive ||
	die "the mode cannot change while other network namespaces exist;" \
		"give ib_core the option netns_mode=0, and reboot"
modprobe -a ib_uverbs rdma_ucm

# When the namespace goes, the kernel gives back what it holds.
ip netns add "$namespace"
trap 'ip netns delete "$namespace"' EXIT
ip link set "$netdev" netns "$namespace"
rdma dev set "$device" netns "$namespace"
ip -n "$namespace" address add "$address" dev "$netdev"
ip -n "$namespace" link set lo up
ip -n "$namespace" link set "$netdev" up

# rdma_cm forgets this whenever the device moves.
if [ -n "$tos" ]; then
	mkdir -p "/sys/kernel/config/rdma_cm/$device"
	echo "$tos" >"/sys/kernel/config/rdma_cm/$device/ports/1/default_roce_tos"
fi
trap - EXIT
