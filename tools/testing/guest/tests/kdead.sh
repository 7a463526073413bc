# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The firmware dies, and the driver is unloaded under its users.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"
modprobe hca_test && faults_begin || exit

every_request_completed() {
	kmod_do removal
}

counters_answer() {
	matches "$(cat "/sys/class/infiniband/$DEV"/ports/1/hw_counters/*)" $'^[0-9]+(\n[0-9]+)*$'
}

kill_under_load || exit
check "the counters do not wait for the adapter" within 5000 counters_answer
check "rmmod takes one timeout" within "$LIMIT_MS" driver_unload
check "every request completed" every_request_completed
check "the driver loads again" revive
