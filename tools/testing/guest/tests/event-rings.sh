# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# 5,000 CQs complete, and then 5,000 QPs fail, while the CPU that takes the adapter's
# interrupts is held up.  This needs RoCE and two CPUs.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"

declare -A affinity

# The kernel refuses to move some interrupts, but none that matters here.
move_interrupt() {
	echo "$2" 2>/dev/null >"/proc/irq/$1/smp_affinity_list" || true
}

# CPU 1 gets those of the adapter.  CPU 0 gets the rest, such as the line to the model.
divide_interrupts() {
	local path irq

	for path in /proc/irq/*/smp_affinity_list; do
		irq=${path//[^0-9]/}
		read -r "affinity[$irq]" <"$path"
		if [[ -e /sys/bus/pci/devices/$PCI/msi_irqs/$irq ]]; then
			echo 1 >"$path" || return
		else
			move_interrupt "$irq" 0
		fi
	done
}

restore_interrupts() {
	local irq

	for irq in "${!affinity[@]}"; do
		move_interrupt "$irq" "${affinity[$irq]}"
	done
}

trap restore_interrupts EXIT
divide_interrupts && subtest hca-verbs crowd.all-report
check "rdma_cm works afterwards" passes hca-verbs cm.disconnect
