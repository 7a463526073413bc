# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The device goes away under a process that holds queues and doorbell maps.

# Called by hca-verbs.
# shellcheck disable=SC2317
{
	unplug() { $UNPLUG; }
	doorbells() { model get doorbells.sq; }
	unbind() { echo "$BOUND" >"$BUS_DRIVER/unbind"; }
}
export -f unplug doorbells unbind

# in_use NAME COMMAND
in_use() {
	check "unplug.$1" quietly env UNPLUG="$2" hca-verbs unplug.in-use
}

quietly() {
	"$@" >/tmp/unplug.log || fail "$(</tmp/unplug.log)"
}

works_again() {
	wait_for 30 device_ready && quietly hca-verbs rc.send
}

# On Linux 6.1 bnxt_re has no bus driver, and so nothing to unbind.
for path in "/sys/module/$MODULE"/drivers/*/{"$PCI",bnxt_en.rdma.*}; do
	[[ -e $path ]] || continue
	export BUS_DRIVER=${path%/*} BOUND=${path##*/}
	in_use unbind unbind
	check unplug.unbind-frees-all model_is_empty
	echo "$BOUND" >"$BUS_DRIVER/bind"
	check unplug.rebind works_again
done

in_use rmmod "rmmod $MODULE"
check unplug.rmmod-frees-all model_is_empty
driver_load
check unplug.reload works_again
