# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# hca-doctor on a healthy system, then on one with many faults at once.
# The "install" test has those that need a real installation.
# For our drivers only.

# shellcheck source=tools/testing/guest/dcb.sh
. "$TREE/tools/testing/guest/dcb.sh"

doctor=$TREE/tools/hca-doctor/hca-doctor
read -r release </proc/sys/kernel/osrelease
modules=/lib/modules/$release
device=/sys/class/infiniband/$DEV
counters=("$device"/ports/1/hw_counters/*)

# diagnose STATUS COMMAND...: the report goes to REPORT.
diagnose() {
	local status=0

	REPORT=$("${@:2}" 2>&1) || status=$?
	echo "$REPORT"
	equal $status "$1"
}

# names CAUSE REMEDY
names() {
	local line=$'[^\n]*'

	matches "$REPORT" "PROBLEM: $line$1$line.    fix: $line$2"
}

# with FAULTS: run the doctor after FAULTS, whose mounts no one else sees.
with() {
	unshare --mount bash -ec "$(declare -p doctor release modules device counters; declare -f vendor_stack "$1")
		$1; exec $doctor"
}

vendor_stack() {
	local image=/tmp/image/usr$modules/kernel/drivers/infiniband/hw/$MODULE

	mkdir -p "$image" /tmp/modules/updates/vendor
	cp "$modules"/modules.{order,builtin*} /tmp/modules
	cp "$modules"/updates/{libhca,"$MODULE"}.ko /tmp/modules/updates
	sleep 1 # the vendor comes later than our build
	modinfo -n ib_core bnxt_en | xargs cp -t /tmp/modules/updates/vendor
	mount --bind /tmp/modules "$modules"
	depmod

	mount -t tmpfs tmpfs /boot
	: >"$image/$MODULE.ko.xz"
	(cd /tmp/image && find usr | cpio --quiet -oH newc >"/boot/initrd.img-$release")

	mount -t tmpfs tmpfs /etc/modprobe.d
	echo "options $MODULE legacy_mode=1" >/etc/modprobe.d/vendor.conf

	mount --bind "$TREE/build/install/vendor-provider" \
		/usr/lib/*/libibverbs/"lib$MODULE"-rdmav*.so

	echo N/A >/tmp/text
	mount --bind /tmp/text "${counters[0]}"
}

enterprise_linux() {
	vendor_stack
	mv "/boot/initrd.img-$release" "/boot/initramfs-$release.img"
	printf '%s\n' 'ID="almalinux"' 'ID_LIKE="rhel centos fedora"' >/tmp/text.os
	mount --bind /tmp/text.os /etc/os-release
}

stuck_and_blacklisted() {
	mkfifo /tmp/stuck
	mount --bind /tmp/stuck "${counters[0]}"
	mount -t tmpfs tmpfs /etc/modprobe.d
	echo "blacklist $MODULE" >/etc/modprobe.d/off.conf
}

# The layout of the kernel's own erdma, which names no parent device.
orphan_device() {
	mount -t tmpfs tmpfs "$device/.."
	mount -t tmpfs tmpfs /sys/class/infiniband
	mkdir "/sys/class/infiniband/${MODULE}_0"
}

as_user() (
	ulimit -l 8192
	exec setpriv --reuid 65534 --regid 65534 --clear-groups bash -s <"$doctor"
)

healthy() {
	diagnose 0 "$doctor" && (($(wc -l <<<"$REPORT") <= 24)) &&
		matches "$REPORT" "loaded: hca-drivers $(<"$TREE/VERSION").*$PCI .*RDMA device $DEV"
}

# says FILTER VALUE: jq finds VALUE in the report.
says() {
	equal "$(jq -r "$1" <<<"$REPORT")" "$2"
}

healthy_in_json() {
	diagnose 0 "$doctor" "$PCI" --json && says '[.format, .ok, .problems] | tojson' '[1,true,[]]' &&
		says ".facts[] | select(.subject == \"$PCI\" and .name == \"link\") | .text | test(\"ACTIVE\")" true
}

# The counter's text comes back in the cause.
odd_text_in_json() {
	local status=0

	printf '"a\\b\t\xff\n' >/tmp/text && mount --bind /tmp/text "${counters[0]}" || return
	diagnose 1 "$doctor" --json && says '.problems[] | .subject + " " + .id' "$PCI bad-counter" &&
		says '.problems[0].cause | split(":")[-1]' '"a\b??' && says .ok false || status=1
	umount "${counters[0]}" && return $status
}

no_counters() {
	mount -t tmpfs tmpfs "$device/ports/1/counters"
}

# Another namespace sees the device without its counters, as it does under any driver.
from_a_container() {
	REPORT=$(unshare --net --mount sh -c "mount -t sysfs sysfs /sys; exec $doctor --json")
	says '[.problems[] | select(.id == "no-counters")] | length' 0 &&
		says '.facts[] | select(.name == "counters") | .text | test("namespace")' true
}

# finds STATUS [CAUSE REMEDY]
finds() {
	diagnose "$1" "$doctor" && { (($1 == 0)) || names "${@:2}"; }
}

# GIDs follow the addresses after a moment.
eventually() {
	local try

	for try in {1..10}; do
		finds "$@" >"$SCRATCH/finds" 2>&1 && return
	done
	fail "after $try tries: $(<"$SCRATCH/finds")"
}

only_on_a_vlan() {
	ip -batch - <<<"link add link $NETDEV name vlan7 up type vlan id 7
address add $ADDR/24 dev vlan7" || return
	if is_erdma; then
		eventually 1 'every address is on a VLAN' "ip address add .* dev $NETDEV"
	else
		eventually 0
	fi
}

under_a_bridge() {
	ip -batch - <<<"link add br0 up type bridge
link set $NETDEV master br0" && eventually 1 'br0 has no IP address' 'ip address add .* dev br0' &&
		ip address add "$ADDR/24" dev br0 && eventually 0
}

bridge_has_another_mac() {
	ip link set br0 address 02:00:00:00:aa:55 && eventually 1 "master, br0" 'permanent MAC address'
}

after_a_manual_connect() {
	passes hca-verbs no-compat.refused && logged 'that needs the parameter compat_mode=1' &&
		diagnose 1 "$doctor" && names 'connect 1 QPs without rdma_cm' 'compat_mode=1'
}

# reports ID...: these are the problems, in this order.
reports() {
	diagnose $(($# > 0)) "$doctor" --json && says '[.problems[].id] | join(" ")' "$*"
}

# states NAME REGEX: about the function.
states() {
	says ".facts[] | select(.subject == \"$PCI\" and .name == \"$1\") | .text | test(\"$2\")" true
}

after_the_recipe() {
	mount_configfs && use_queues 4 && "$LOSSLESS" "$NETDEV" && reports &&
		states lossless '^priority 3; PFC on 3; DSCP 26, of rdma_cm 26, of notices 48$'
}

# Nothing has a directory there after a boot.
cm_has_no_tos() {
	local dir=/sys/kernel/config/rdma_cm/$DEV

	echo 0 >"$dir/ports/1/default_roce_tos" && rmdir "$dir" &&
		finds 1 'rdma_cm has DSCP 0, which gets priority 0 and not 3' default_roce_tos &&
		test ! -e "$dir"
}

all_disagree() {
	dcb pfc set dev "$NETDEV" prio-pfc 3:off && dcb app replace dev "$NETDEV" dscp-prio 26:4 48:6 &&
		reports pfc-mismatch dscp-mismatch dscp-mismatch dscp-mismatch &&
		says '.problems[0].cause' "$NETDEV: RoCE has priority 3, but PFC is on for no priority" &&
		matches "$REPORT" 'RoCE has DSCP 26, which gets priority 4 and not 3.*48, .* 6 and not 7'
}

dscp_alone_misses_pfc() {
	DSCP_ONLY=1 "$LOSSLESS" "$NETDEV" && dcb app replace dev "$NETDEV" dscp-prio 26:4 &&
		finds 1 'RoCE has priority 4, but PFC is on for 3' "dcb pfc set dev $NETDEV prio-pfc 4:on"
}

ecn_alone() {
	dcb pfc set dev "$NETDEV" prio-pfc all:off && reports
}

# An earlier test may have tried to connect a QP by hand, which the device remembers.
! is_iwarp || { driver_unload && driver_load; } || exit

check "doctor: a healthy system, in a screenful" healthy
check "doctor: an unknown adapter is a usage error" diagnose 2 "$doctor" 0000:ff:00.0

check "doctor: the same in JSON" healthy_in_json
check "doctor: any text makes valid JSON" odd_text_in_json
check "doctor: missing counters are a problem" diagnose 1 with no_counters
check "doctor: which are missing" names 'ports/1/counters is missing' "load our $MODULE"
check "doctor: but not in a container" from_a_container

check "doctor: a vendor's stack is a problem" diagnose 1 with vendor_stack
check "doctor: OFED" names 'updates/vendor/ib_core.ko .OFED' 'remove the package'
check_if is_bnxt_re "doctor: a vendor's bnxt_en" names 'updates/vendor/bnxt_en.ko' dpkg-reconfigure
check "doctor: a stale initramfs" names "holds another $MODULE .kernel/" update-initramfs
check "doctor: a vendor's parameter" names 'ignores legacy_mode=1' /etc/modprobe.d/vendor.conf
check "doctor: a vendor's provider" names 'wants ABI 6 to 8, the driver has 1' ibverbs-providers
check "doctor: a counter that is no number" names "${counters[0]##*/}:N/A" dmesg

check "doctor: the same on Enterprise Linux" diagnose 1 with enterprise_linux
check "doctor: dracut's stale image" names "initramfs-.*img holds another $MODULE" 'dracut --force'
check "doctor: how to build again there" names OFED 'dnf reinstall'
check "doctor: the provider's package there" names 'wants ABI' "distribution's libibverbs"

check "doctor: ends though a read blocks" diagnose 1 with stuck_and_blacklisted
check "doctor: a counter that blocks" names 'reading hw_counters blocks' 'does not answer'
check "doctor: a blacklist" names "$MODULE is blacklisted" /etc/modprobe.d/off.conf
: 1<>/tmp/stuck

check "doctor: an orphan device is a problem" diagnose 1 with orphan_device
check "doctor: no device link" names '/device is missing' "load our $MODULE"

ip -batch - <<<"address flush dev $NETDEV scope global
link set $NETDEV down"
wait_for 10 port_is DOWN
check "doctor: runs as an ordinary user" diagnose 1 as_user
check "doctor: link down" names 'the port is DOWN' "ip link set $NETDEV up"
check "doctor: no address" names 'IP address' "ip address add .* dev $NETDEV"
check "doctor: memlock" names 'only 8192 KiB' limits.conf
ip link set "$NETDEV" up
check "doctor: the only address is on a VLAN" only_on_a_vlan
ip link delete vlan7
check "doctor: the address belongs on the port's master" under_a_bridge
check_if is_iwarp "doctor: a master that iWARP cannot serve" bridge_has_another_mac
ip -batch - <<<"link delete br0
address add $ADDR/24 dev $NETDEV
address add $ADDR6/64 dev $NETDEV"
rm -r /tmp/{image,modules,text,text.os,stuck}
wait_for 30 device_ready
if [[ $MODULE == bnxt_re ]]; then
	check "doctor: the lossless recipe leaves no problem" after_the_recipe
	check "doctor: rdma_cm lacks its type of service" cm_has_no_tos
	check "doctor: PFC, priority and DSCPs disagree" all_disagree
	check "doctor: a DSCP leads to a priority without PFC" dscp_alone_misses_pfc
	check "doctor: a network may do with ECN alone" ecn_alone
	forget_lossless || exit
fi
check_if is_iwarp "doctor: a program has tried to connect by hand" after_a_manual_connect
