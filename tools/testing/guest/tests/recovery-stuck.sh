# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# A filesystem on NVMe-oF outlives a recovery, although the NVMe host is slow to let
# go of the device: it is connecting to a second target, which has hung.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/mounted.sh
. "$TREE/tools/testing/guest/mounted.sh"
# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"
# shellcheck source=tools/testing/guest/roles.sh
. "$TREE/tools/testing/guest/roles.sh"

# The host waits this long for the hung target, whatever becomes of the device.
ADMIN_TIMEOUT=20

connect_is_stuck() {
	role_begin hca-verbs role.hung-target || return
	connect_by rdma "$ADDR" "$REPLY" 2>/dev/null &
	CONNECTOR=$!
	wait_for 10 holds "$ROLE" 0
}

recovers_meanwhile() {
	local old

	old=$(device_index) && reset_adapter && comes_back "$old" $((ADMIN_TIMEOUT + 40))
}

connect_fails() {
	! wait "$CONNECTOR"
}

faults_begin && check "ext4 is mounted" mounted_begin $ADMIN_TIMEOUT || exit
check "a second connect waits for a hung target" connect_is_stuck &&
	check "the device recovers" recovers_meanwhile &&
	check "the second connect fails" connect_fails
role_end || exit
check "the filesystem goes on working" filesystem_works &&
	check "it has had no error, and no wrong byte" filesystem_is_whole
