# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Each command of loading the driver, using it and unloading it fails in turn.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"
modprobe hca_test && faults_begin || exit

ready_or_struck() {
	device_ready || struck
}

# Probes run in the background, and nothing tells when one has failed.
one_life() {
	modprobe "$MODULE" && wait_for 30 ready_or_struck && wait_for 30 rests commands 0.2 0 ||
		return
	if ! struck; then
		kmod_use && kmod_do load/each_object 2>/dev/null || struck || return
	fi
	driver_unload
}

sweep() {
	local n

	driver_unload || return
	for ((n = 1; ; n++)); do
		inject fail $n && one_life || fail "with command $n failing" || return
		struck || break
		{ ! left_to_firmware || reset_firmware; } && model_is_empty && dma_is_unmapped ||
			fail "after command $n failed" || return
	done
	echo "$((n - 1)) commands"
	((n > 10))
}

check "each command of a load fails in turn" sweep
check "the host has lost nothing" host_is_clean
check "the driver loads again" revive
