# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# An object may survive its destruction, which is refused or never sent.  Both
# drivers treat it by the same rules.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"
modprobe hca_test && faults_begin || exit

ah_keeps_its_pd() {
	kmod_do doubt/open && inject fail 1 && kmod_do doubt/surviving_ah && struck
}

comes_back() {
	wait_for 60 device_is_not "$index" && wait_for 30 device_ready && kmod_use
}

index=$(device_index)
subtest hca-verbs rereg-down
check "the device comes back" comes_back || exit
check_if is_roce "an address handle that survives keeps its PD's number" ah_keeps_its_pd
