# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What the tests of failing firmware share.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"

# How long the driver waits for a command, in seconds.
if [[ $MODULE == erdma ]]; then
	export COMMAND_TIMEOUT=15
else
	export COMMAND_TIMEOUT=40
fi

# timed COMMAND...: set ELAPSED_MS.
timed() {
	local start=${EPOCHREALTIME/./} status=0

	"$@" || status=$?
	ELAPSED_MS=$(((${EPOCHREALTIME/./} - start) / 1000))
	echo "$*: $ELAPSED_MS ms"
	return $status
}

# within MS COMMAND...
within() {
	timed "${@:2}" || return
	((ELAPSED_MS <= $1)) || fail "that is more than $1 ms"
}

# inject FAULT...: struck is true once a command has met it.
inject() {
	FAULTS=$(model get faults) && model fault "$@"
}

struck() {
	(($(model get faults) > FAULTS))
}

# The allocators complain when a driver leaves something in them.
host_is_clean() {
	! dmesg | grep -E 'dma_pool_destroy.* busy|[Oo]bjects remaining|restrack'
}

# Whatever has happened, a new load gives a working device.
revive() {
	model fault clear || return
	[[ ! -d /sys/module/$MODULE ]] || driver_unload || return
	driver_load && kmod_use && kmod_do rc/both_ways && host_is_clean
}

# The firmware dies under 100 QPs that have receives and sends outstanding.
kill_under_load() {
	kmod_do step/{open_crowd,crowd_sends} && inject dead && kmod_do step/crowd_sends
}
