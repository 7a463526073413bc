# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# iSER carries verified I/O, and reconnects to a target that restarts.

# shellcheck source=tools/testing/guest/iser.sh
. "$TREE/tools/testing/guest/iser.sh"

session_is() {
	holds /sys/class/iscsi_session/session*/state "$1"
}

reconnects() {
	echo 0 >"$TPG/enable" && wait_for 30 session_is FAILED &&
		echo 1 >"$TPG/enable" && wait_for 60 session_is LOGGED_IN && holds_pattern "$DISK"
}

iser_begin || exit
trap iser_end EXIT
check "iSER target starts" iser_serve "$ADDR" || exit
check "iSER logs in over the device" iser_log_in || exit
check "iSER I/O verifies" verified_io "$DISK"
check "iSER writes reach the target's disk" pattern_reaches "$DISK" "$BACKING"
check "iSER reconnects and reads them back" reconnects
check "iSER logs out" iser_log_out
user_end iSER
