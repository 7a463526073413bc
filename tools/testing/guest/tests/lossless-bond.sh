# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The lossless recipe and hca-doctor on a bond of an adapter's ports.  This needs --ports 2.
# For our drivers only.

# shellcheck source=tools/testing/guest/dcb.sh
. "$TREE/tools/testing/guest/dcb.sh"
# shellcheck source=tools/testing/guest/bond.sh
. "$TREE/tools/testing/guest/bond.sh"

# doctor_reports "FUNCTION ID"...: these are the problems, in this order.
doctor_reports() {
	local status=0

	REPORT=$("$TREE/tools/hca-doctor/hca-doctor" --json) || status=$?
	echo "$REPORT"
	equal "$status $(jq -r '[.problems[] | .subject + " " + .id] | join(" ")' <<<"$REPORT")" \
		"$(($# > 0)) $*"
}

both_ports_are_set() {
	firmware_has "${USUAL_DCB[@]}" "${USUAL_CC[@]}" && MODEL=model2 firmware_has "${USUAL_DCB[@]}"
}

cannot_be_aggregated() {
	bond_join balance-rr && wait_for 60 is_separate "the bond's mode is not active-backup, balance-xor or 802.3ad" &&
		wait_for 60 device_ready && doctor_reports && matches "$REPORT" "not aggregated: the bond's mode" &&
		bond_delete && wait_for 60 device_ready
}

not_aggregated() {
	use_queues 4 && bond_join active-backup &&
		wait_for 60 is_separate 'the module parameter link_aggregation is off' &&
		wait_for 60 device_ready && doctor_reports "$PCI not-aggregated" "$PCI2 not-aggregated" &&
		matches "$REPORT" 'in bond0: the module parameter link_aggregation is off.*link_aggregation=1'
}

each_device_is_set() {
	"$LOSSLESS" bond0 && both_ports_are_set && MODEL=model2 firmware_has "${USUAL_CC[@]}"
}

aggregated() {
	aggregation_set 1 && wait_for 60 is_aggregated && "$LOSSLESS" bond0 && both_ports_are_set &&
		traffic_has 26
}

healthy() {
	doctor_reports && matches "$REPORT" "bond0, aggregated over .*$DEV serves this port too"
}

ports_differ() {
	dcb pfc set dev "$NETDEV2" prio-pfc 3:off && doctor_reports "$PCI dcb-differs"
}

all_is_back() {
	is_aggregated && both_ports_are_set
} 2>/dev/null >&2

rule_outlasts_a_crash() {
	install_rule && model firmware crash && wait_for 90 all_is_back && udev_settle &&
		device_ready && traffic_has 26 && healthy
}

has_the_files_setting() {
	is_aggregated && model_says cc.round_trip 77
}

file_reaches_the_bond() {
	install "$TREE/tools/hca-settings/hca-settings" /usr/lib/udev &&
		printf '%s\n' 'version = 1' "[$PCI]" 'cc_config/rtt = 77' >/etc/hca-settings.conf &&
		driver_unload && modprobe bnxt_re link_aggregation=1 && wait_for 60 has_the_files_setting &&
		udev_settle && rm /etc/hca-settings.conf && traffic_has 26
}

mount_configfs || exit
check "doctor: a bond that nobody wants aggregated, and that cannot be" cannot_be_aggregated
check "doctor: a bond without aggregation" not_aggregated
check "without aggregation, the recipe sets both ports and both devices" each_device_is_set
check "with aggregation, it sets both ports, and traffic is marked" aggregated
check "doctor: the second function needs no device" healthy
check "doctor: the ports differ" ports_differ
check "with the udev rule, both ports are set again after a crash" rule_outlasts_a_crash
check "the bond's device gets the settings of /etc as well" file_reaches_the_bond
remove_rule && bond_end && forget_lossless
