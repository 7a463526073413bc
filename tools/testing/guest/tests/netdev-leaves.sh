# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# erdma's netdev goes away and comes back: during bring-up, and under a filesystem.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/mounted.sh
. "$TREE/tools/testing/guest/mounted.sh"
# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"
faults_begin && find_virtio || exit

# The first command of the bring-up is still out when the netdev goes.
leaves_in_bring_up() {
	driver_unload && inject delay 1 2000 && modprobe erdma && wait_for 10 struck &&
		netdev_unbind && netdev_bind && wait_for 20 device_ready &&
		passes hca-verbs rc.read cm.disconnect
}

leaves_and_returns() {
	local old

	old=$(device_index) && netdev_unbind && netdev_bind && comes_back "$old"
}

check "the device comes with a netdev that left during bring-up" leaves_in_bring_up ||
	revive || exit
check "ext4 is mounted" mounted_begin 5 &&
	check "the device comes back with its netdev" leaves_and_returns &&
	check "the filesystem goes on working" filesystem_works &&
	check "it has had no error, and no wrong byte" filesystem_is_whole
