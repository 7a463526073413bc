# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What the tests of failing firmware share.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"

# faults_begin [SECONDS]: note what is mapped for DMA without the driver, and how
# long the driver waits for a command.  Broadcom's firmware names that time, so it
# can be short; erdma's can be on the debug kernel.
# shellcheck disable=SC2120
faults_begin() {
	timed driver_unload && DMA_PAGES=$(model get dma_pages) || return
	export COMMAND_TIMEOUT=15
	if [[ $MODULE == bnxt_re ]]; then
		USUAL_TIMEOUT=$(model get command_timeout) COMMAND_TIMEOUT=${1:-8}
		model set command_timeout "$COMMAND_TIMEOUT" && driver_load
	elif [[ $1 && $DEBUG_KERNEL ]]; then
		COMMAND_TIMEOUT=$1
		driver_load "command_timeout_ms=${1}000"
	else
		driver_load
	fi || return
	# A failure may cost 5 s more than a good unload takes an emulated CPU.
	export PROMPT_MS=$((ELAPSED_MS + 5000))
	export LIMIT_MS=$((PROMPT_MS + COMMAND_TIMEOUT * 1000))
	trap faults_end EXIT
	find_binding
	[[ ! -d $KMOD ]] || kmod_use
}

faults_end() {
	trap - EXIT
	model fault clear
	[[ $MODULE != bnxt_re ]] || model set command_timeout "$USUAL_TIMEOUT"
	revive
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

# objects_are LIST: as "model objects" prints it.
objects_are() {
	[[ $(model objects) == "$1" ]]
}

dma_is_unmapped() {
	maps_no_more_than "$DMA_PAGES"
}

# The allocators complain when a driver leaves something in them, and behind an
# IOMMU the model knows of every page that is still mapped.
host_is_clean() {
	! dmesg | grep -E 'dma_pool_destroy.* busy|[Oo]bjects remaining|restrack' &&
		wait_for 2 dma_is_unmapped
}

# rests COUNTER SECONDS MOST: it rises by no more than MOST in that time.
rests() {
	local before

	before=$(model get "$1") && pause "$2" && (($(model get "$1") - before <= $3))
}

# bnxt_re cannot reset a function that it shares with Ethernet.  Firmware that
# did not stop keeps its memory, which holds libhca, until bnxt_en lets go.
left_to_firmware() {
	local users

	[[ $MODULE == bnxt_re && $DRIVER == ours ]] &&
		read -r users </sys/module/libhca/refcnt || return 1
	[[ ! -d /sys/module/$MODULE ]] || ((users--))
	((users))
}

# Leaves bnxt_re loaded or not, as it was, and unbound.
rebind_ethernet() {
	local owner=/sys/bus/pci/drivers/bnxt_en probing=/sys/bus/auxiliary/drivers_autoprobe

	[[ -z $BOUND ]] || echo 0 >$probing
	echo "$PCI" >$owner/unbind && echo "$PCI" >$owner/bind && netdev_up || return
	[[ -z $BOUND ]] || echo 1 >$probing
	! left_to_firmware || fail "the memory has outlasted bnxt_en"
}

# With the driver unbound or unloaded, no object or mapping is left.
nothing_remains() {
	! left_to_firmware || rebind_ethernet || return
	model_is_empty && wait_for 2 dma_is_unmapped
}

unloads_whole() {
	driver_unbind && nothing_remains && host_is_clean && driver_bind &&
		wait_for 60 device_ready
}

# Whatever has happened, a new load gives a working device.
revive() {
	model fault clear || return
	[[ ! -d /sys/module/$MODULE ]] || driver_unload || return
	! left_to_firmware || rebind_ethernet || return
	driver_load || return
	[[ ! -d $KMOD ]] || { kmod_use && kmod_do rc/both_ways; }
}

# The firmware dies under 100 QPs that have receives and sends outstanding.
# With MODERATED set, their CQ is moderated.
kill_under_load() {
	kmod_do step/open_crowd ${MODERATED:+step/moderate_crowd} step/crowd_sends &&
		inject dead && kmod_do step/crowd_sends
}
