# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The manual's recipe for a lossless network, on a plain port.
# For our drivers only.

# shellcheck source=tools/testing/guest/dcb.sh
. "$TREE/tools/testing/guest/dcb.sh"

bad_input_changes_nothing() {
	refused 'ROCE_DSCP is "64"; it takes 1 to 63' env ROCE_DSCP=64 "$LOSSLESS" "$NETDEV" &&
		refused "not RoCE's" env ROCE_DSCP=30 CNP_PRIORITY=3 "$LOSSLESS" "$NETDEV" &&
		refused 'no network interface "nothing"' "$LOSSLESS" nothing &&
		refused 'lo is no port of a Broadcom adapter' "$LOSSLESS" lo &&
		firmware_has "${USUAL_DCB[@]}" "${USUAL_CC[@]}"
}

# ECN is turned off first, because the driver starts with it on.
usual_values() {
	local cc=/sys/kernel/config/bnxt_re/$PCI/cc_config

	echo 0 >"$cc/enable_cc" && echo 0 >"$cc/tos_ecn" && use_queues 4 && "$LOSSLESS" "$NETDEV" &&
		firmware_has "${USUAL_DCB[@]}" "${USUAL_CC[@]}"
}

other_values() {
	ROCE_PRIORITY=5 ROCE_DSCP=40 ROCE_PERCENT=80 CNP_PRIORITY=6 CNP_DSCP=49 DSCP_ONLY=1 \
		"$LOSSLESS" "$NETDEV" &&
		firmware_has dcb.pfc=32 dcb.queue.{3,7}=0 dcb.queue.5=2 dcb.queue.6=4 dcb.percent.0=20 \
			dcb.percent.2=80 dcb.roce_v2=0 dcb.priority.{26,48}=0 dcb.priority.40=5 \
			dcb.priority.49=6 cc.dscp=40 cc.other_dscp=49 cc.other_priority=6 &&
		traffic_has 40 untagged
}

# Only the driver's own settings come back by themselves.
crash_loses_it() {
	recover && firmware_has dcb.pfc=0 dcb.priority.40=0 cc.dscp=40 && traffic_has 0 untagged
}

rule_outlasts_a_crash() {
	install_rule && recover && firmware_has "${USUAL_DCB[@]}" "${USUAL_CC[@]}" && traffic_has 26
}

# The kernel's application table is full by now, and the firmware's is empty.
rule_serves_two_classes() {
	use_queues 3 && firmware_has dcb.pfc=8 dcb.queue.3=2 dcb.queue.7=0 dcb.roce_v2=8 \
		dcb.priority.26=3 dcb.priority.48=7
}

rule_outlasts_a_reload() {
	driver_reload && firmware_has "${USUAL_CC[@]}" && traffic_has 26
}

# At boot, systemd mounts configfs while udev runs.
waits_for_configfs() {
	local recipe

	umount /sys/kernel/config || return
	ROCE_DSCP=27 "$LOSSLESS" "$NETDEV" &
	recipe=$!
	wait_for 30 pgrep -f 'until mountpoint' >/dev/null && mount_configfs && wait $recipe &&
		firmware_has cc.dscp=27
}

mount_configfs || exit
check "a port with one traffic class is refused" refused 'one traffic class' "$LOSSLESS" "$NETDEV"
check "the firmware gets PFC, ETS, DSCPs and ECN" usual_values
check "rdma_cm's traffic has RoCE's DSCP" traffic_has 26
check "bad input changes nothing" bad_input_changes_nothing
check "the recipe waits for configfs" waits_for_configfs
check "other values replace the usual ones" other_values
check "a crash of the firmware loses DCB and the type of service" crash_loses_it
check "with the udev rule, all is back after a crash" rule_outlasts_a_crash
check "and after another, on firmware with two classes" rule_serves_two_classes
check "and after a reload" rule_outlasts_a_reload
remove_rule && forget_lossless
