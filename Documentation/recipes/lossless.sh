#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Usage: [VARIABLE=VALUE]... lossless.sh PORT | BOND | PCI-ADDRESS
set -eu
: "${ROCE_PRIORITY:=3}" "${ROCE_DSCP:=26}" "${ROCE_PERCENT:=50}"
: "${CNP_PRIORITY:=7}" "${CNP_DSCP:=48}" "${DSCP_ONLY:=0}"
net=/sys/class/net
config=/sys/kernel/config

die() {
	echo "lossless.sh: $*" >&2
	exit 1
}

# in_range NAME VALUE LEAST MOST
in_range() {
	seq "$3" "$4" | grep -qxFe "$2" || die "$1 is \"$2\"; it takes $3 to $4"
}

# Check everything before anything is changed.
[ $# = 1 ] || die "name one port, bond or PCI function"
command -v dcb >/dev/null || die "install dcb, which is part of iproute2"
command -v ethtool >/dev/null || die "install ethtool"
in_range ROCE_PRIORITY "$ROCE_PRIORITY" 1 7
in_range CNP_PRIORITY "$CNP_PRIORITY" 1 7
in_range ROCE_DSCP "$ROCE_DSCP" 1 63
in_range CNP_DSCP "$CNP_DSCP" 1 63
in_range ROCE_PERCENT "$ROCE_PERCENT" 1 99
in_range DSCP_ONLY "$DSCP_ONLY" 0 1
if [ "$ROCE_PRIORITY" = "$CNP_PRIORITY" ] || [ "$ROCE_DSCP" = "$CNP_DSCP" ]; then
	die "congestion notices need a priority and a DSCP that are not RoCE's"
fi

netdev=$(ls "/sys/bus/pci/devices/$1/net" 2>/dev/null || echo "$1")
[ -e "$net/$netdev/ifindex" ] || die "there is no network interface \"$netdev\""
# Either port of a bond may carry the traffic, so all of them are set up.
ports=$(cat "$net/$netdev/bonding/slaves" 2>/dev/null ||
	cat "$net/$netdev/master/bonding/slaves" 2>/dev/null || echo "$netdev")
[ -n "$ports" ] || die "$netdev has no ports yet"

classes_of() {
	dcb ets show dev "$1" ets-cap | tr -cd 0-9
}

device_of() {
	ls "$net/$1/device/infiniband" 2>/dev/null || true
}

# At boot, udev may run this before configfs is mounted.
modprobe rdma_cm
timeout 30 sh -c "until mountpoint -q $config; do sleep 1; done" || die "mount configfs on $config"
[ -d $config/bnxt_re ] || die "$config/bnxt_re is missing: load our bnxt_re"
devices=
for port in $ports; do
	[ "$(basename "$(realpath "$net/$port/device/driver" 2>&1)")" = bnxt_en ] ||
		die "$port is no port of a Broadcom adapter"
	devices=$devices$(device_of "$port")
	dcb dcbx show dev "$port" | grep -qw host ||
		die "the host cannot set DCB on $port: name the physical function," \
			"and turn off LLDP and DCBX in the adapter's firmware set-up"
	[ "$(classes_of "$port")" -ge 2 ] ||
		die "$port has one traffic class; enable more queues in its firmware set-up"
done
[ -n "$devices" ] || die "$netdev has no RDMA device; hca-doctor says why"

# udev may start this for both ports of a bond at once.
exec 9>/run/lossless.lock
flock 9

for port in $ports; do
	# Class 1 is RoCE's.  Notices go ahead of all else in class 2, if there is one.
	cnp_class=2
	[ "$(classes_of "$port")" -ge 3 ] || cnp_class=0
	dcb ets set dev "$port" tc-tsa all:strict 0:ets 1:ets \
		tc-bw all:0 0:$((100 - ROCE_PERCENT)) 1:"$ROCE_PERCENT" \
		prio-tc all:0 "$ROCE_PRIORITY":1 "$CNP_PRIORITY":$cnp_class

	# Only RoCE's priority is paused, and never the whole link.
	ethtool --pause "$port" rx off tx off
	dcb pfc set dev "$port" prio-pfc all:off "$ROCE_PRIORITY":on

	# The kernel's table outlasts a reset of the firmware, so start afresh.
	# The firmware wants the notices' DSCP last.
	dcb app flush dev "$port"
	[ "$DSCP_ONLY" = 1 ] || dcb app add dev "$port" dgram-port-prio 4791:"$ROCE_PRIORITY"
	dcb app add dev "$port" dscp-prio "$ROCE_DSCP:$ROCE_PRIORITY"
	dcb app add dev "$port" dscp-prio "$CNP_DSCP:$CNP_PRIORITY"

	# With link aggregation, the second port has no RDMA device.
	device=$(device_of "$port")
	[ -n "$device" ] || continue

	# RoCE is marked as capable of ECN, and slows down when a notice comes.
	cc=$config/bnxt_re/$(basename "$(realpath "$net/$port/device")")/cc_config
	echo "$ROCE_DSCP" >"$cc/tos_dscp"
	echo "$CNP_DSCP" >"$cc/alt_vlan_dscp"
	echo "$CNP_PRIORITY" >"$cc/alt_vlan_pcp"
	echo 1 >"$cc/tos_ecn"
	echo 1 >"$cc/enable_cc"

	# A type of service has the DSCP in its upper six bits.
	mkdir -p "$config/rdma_cm/$device"
	echo $((ROCE_DSCP * 4)) >"$config/rdma_cm/$device/ports/1/default_roce_tos"
done
