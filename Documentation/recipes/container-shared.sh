#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Usage: container-shared.sh NAMESPACE PORT ADDRESS/PREFIX [ipvlan]
set -eu
namespace=$1 port=$2 address=$3 kind=${4-macvlan}

die() {
	echo "container-shared.sh: $*" >&2
	exit 1
}

case $kind in
macvlan) mode=bridge ;;
ipvlan) mode=l2 ;;
*) die "\"$kind\" is neither macvlan nor ipvlan" ;;
esac
rdma system show | grep -q 'netns shared' ||
	die 'RDMA is in exclusive mode; "rdma system set netns shared" changes that'
modprobe -a ib_uverbs rdma_ucm

ip netns add "$namespace"
trap 'ip netns delete "$namespace"' EXIT
ip link add net1 link "$port" netns "$namespace" type "$kind" mode $mode
ip -n "$namespace" address add "$address" dev net1
ip -n "$namespace" link set lo up
ip -n "$namespace" link set net1 up
trap - EXIT
