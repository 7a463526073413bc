# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The device goes away under a process that holds queues and doorbell maps.

# Called by hca-verbs.
# shellcheck disable=SC2317
{
	unplug() { $UNPLUG; }
	doorbells() { model get doorbells.sq; }
}
export -f unplug doorbells driver_unbind

# in_use COMMAND
in_use() {
	UNPLUG=$1 passes hca-verbs unplug.in-use
}

works_again() {
	wait_for 30 device_ready && passes hca-verbs rc.send
}

find_binding
check_if has_binding unplug.unbind in_use driver_unbind
check_if has_binding unplug.unbind-frees-all model_is_empty
[[ -z $BOUND ]] || driver_bind
check_if has_binding unplug.rebind works_again

check unplug.rmmod in_use "rmmod $MODULE"
check unplug.rmmod-frees-all model_is_empty
driver_load
check unplug.reload works_again
