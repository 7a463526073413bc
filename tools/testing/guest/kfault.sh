# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What the tests of failing firmware share.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"

# Note what is mapped for DMA without the driver, and how many seconds the driver
# waits for a command.  Broadcom's firmware names that time, so it can be short.
faults_begin() {
	driver_unload && DMA_PAGES=$(model get dma_pages) || return
	export COMMAND_TIMEOUT=15
	if [[ $MODULE == bnxt_re ]]; then
		USUAL_TIMEOUT=$(model get command_timeout) COMMAND_TIMEOUT=8
		model set command_timeout $COMMAND_TIMEOUT || return
	fi
	trap faults_end EXIT
	driver_load && kmod_use
}

faults_end() {
	model fault clear
	[[ $MODULE == bnxt_re ]] || return 0
	model set command_timeout "$USUAL_TIMEOUT" && revive
}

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

dma_is_unmapped() {
	(($(model get dma_pages) <= DMA_PAGES))
}

# The allocators complain when a driver leaves something in them, and behind an
# IOMMU the model knows of every page that is still mapped.
host_is_clean() {
	! dmesg | grep -E 'dma_pool_destroy.* busy|[Oo]bjects remaining|restrack' &&
		wait_for 2 dma_is_unmapped
}

# Whatever has happened, a new load gives a working device.
revive() {
	model fault clear || return
	[[ ! -d /sys/module/$MODULE ]] || driver_unload || return
	driver_load && kmod_use && kmod_do rc/both_ways
}

# The firmware dies under 100 QPs that have receives and sends outstanding.
kill_under_load() {
	kmod_do step/{open_crowd,crowd_sends} && inject dead && kmod_do step/crowd_sends
}
