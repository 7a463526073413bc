# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# iSER between LIO and open-iscsi on one device, set up by the manual's recipes.

# shellcheck source=tools/testing/guest/users.sh
. "$TREE/tools/testing/guest/users.sh"

INITIATOR=iqn.2026-01.com.example:host
TPG=$LIO/iscsi/iqn.2026-01.com.example:disk0/tpgt_1

iser_begin() {
	user_begin && lio_begin || return
	echo "InitiatorName=$INITIATOR" >/etc/iscsi/initiatorname.iscsi
	mkdir -p /run/lock && modprobe ib_iser || return
	# iscsid signals its whole process group when it ends.
	setsid iscsid --foreground --no-pid-file >"$OUT/iscsid.log" 2>&1 &
	ISER_DAEMONS=($!)
	# On a real host, udev starts the port mapper for every iWARP device.
	if [[ $PROTO == iwarp && $DRIVER == ours ]]; then
		iwpmd --systemd &
		ISER_DAEMONS+=($!)
	fi
	wait_for 30 grep -q ISCSIADM /proc/net/unix
}

iser_end() {
	kill "${ISER_DAEMONS[@]}"
}

# iser_serve ADDRESS
iser_serve() {
	"$RECIPES/iser-target.sh" "$1" "$BACKING" $INITIATOR
}

iser_log_in() {
	"$RECIPES/iser-initiator.sh" "$ADDR" && wait_for 30 find_disk &&
		! resources_are "$BEFORE"
}

iser_log_out() {
	iscsiadm -m node --logout && iscsiadm -m node -o delete && lio_end "$TPG"
}
