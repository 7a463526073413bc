# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# iSER between LIO and open-iscsi, set up by the manual's recipes.

# shellcheck source=tools/testing/guest/users.sh
. "$TREE/tools/testing/guest/users.sh"

initiator=iqn.2026-01.com.example:host
tpg=$LIO/iscsi/iqn.2026-01.com.example:disk0/tpgt_1

start_daemons() {
	echo "InitiatorName=$initiator" >/etc/iscsi/initiatorname.iscsi
	mkdir -p /run/lock && modprobe ib_iser || return
	# iscsid signals its whole process group when it ends.
	setsid iscsid --foreground --no-pid-file >"$OUT/iscsid.log" 2>&1 &
	daemons=($!)
	# On a real host, udev starts the port mapper for every iWARP device.
	if [[ $PROTO == iwarp && $DRIVER == ours ]]; then
		iwpmd --systemd &
		daemons+=($!)
	fi
	wait_for 30 grep -q ISCSIADM /proc/net/unix
}

log_in() {
	"$RECIPES/iser-initiator.sh" "$ADDR" && wait_for 30 find_disk &&
		! resources_are "$BEFORE"
}

session_is() {
	holds /sys/class/iscsi_session/session*/state "$1"
}

reconnects() {
	echo 0 >"$tpg/enable" && wait_for 30 session_is FAILED &&
		echo 1 >"$tpg/enable" && wait_for 60 session_is LOGGED_IN && holds_pattern "$DISK"
}

log_out() {
	iscsiadm -m node --logout && iscsiadm -m node -o delete && lio_end "$tpg"
}

user_begin && lio_begin && start_daemons || exit
trap 'kill "${daemons[@]}"' EXIT
check "iSER target starts" "$RECIPES/iser-target.sh" "$ADDR" "$BACKING" $initiator || exit
check "iSER logs in over the device" log_in || exit
check "iSER I/O verifies" verified_io "$DISK"
check "iSER writes reach the target's disk" pattern_reaches "$DISK" "$BACKING"
check "iSER reconnects and reads them back" reconnects
check "iSER logs out" log_out
user_end iSER
