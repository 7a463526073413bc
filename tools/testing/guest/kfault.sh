# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What the tests of failing firmware share.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"

# Note what is mapped for DMA without the driver, and how many seconds the driver
# waits for a command.  Broadcom's firmware names that time, so it can be short.
faults_begin() {
	timed driver_unload && DMA_PAGES=$(model get dma_pages) || return
	export COMMAND_TIMEOUT=15
	if [[ $MODULE == bnxt_re ]]; then
		USUAL_TIMEOUT=$(model get command_timeout) COMMAND_TIMEOUT=8
		model set command_timeout $COMMAND_TIMEOUT || return
	fi
	# A failure may cost 5 s more than a good unload takes an emulated CPU.
	export PROMPT_MS=$((ELAPSED_MS + 5000))
	export LIMIT_MS=$((PROMPT_MS + COMMAND_TIMEOUT * 1000))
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

# rests COUNTER SECONDS MOST: it rises by no more than MOST in that time.
rests() {
	local before

	before=$(model get "$1") && pause "$2" && (($(model get "$1") - before <= $3))
}

# bnxt_re cannot reset a function that it shares with Ethernet.  It leaves its
# memory to firmware that did not stop, says so, and waits for bnxt_en.
left_to_firmware() {
	[[ $MODULE == bnxt_re &&
		$(dmesg | grep -oE 'they stay allocated|kfault: reset' | tail -n 1) == they* ]]
}

reset_firmware() {
	local before

	before=$(model get hwrm_commands) && model firmware restart &&
		wait_for 30 eval "((\$(model get hwrm_commands) > before + 20))" &&
		wait_for 30 rests hwrm_commands 1 4 &&
		wait_for 30 holds "/sys/class/net/$NETDEV/carrier" 1 &&
		DMA_PAGES=$(model get dma_pages) && echo "kfault: reset" >/dev/kmsg
}

# Whatever has happened, a new load gives a working device.
revive() {
	model fault clear || return
	[[ ! -d /sys/module/$MODULE ]] || driver_unload || return
	! left_to_firmware || reset_firmware || return
	driver_load && kmod_use && kmod_do rc/both_ways
}

# The firmware dies under 100 QPs that have receives and sends outstanding.
kill_under_load() {
	kmod_do step/{open_crowd,crowd_sends} && inject dead && kmod_do step/crowd_sends
}
