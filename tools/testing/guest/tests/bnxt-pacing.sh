# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# A kernel caller rings doorbells faster than the adapter takes them.
# For our drivers only.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
# shellcheck source=tools/testing/guest/bnxt-settings.sh
. "$TREE/tools/testing/guest/bnxt-settings.sh"
# shellcheck source=tools/testing/guest/options.sh
. "$TREE/tools/testing/guest/options.sh"

# A small FIFO keeps the flood short.
size=4096 doorbells=8192

# flood DRAIN HIDDEN: sets lost, peak and reads.
flood() {
	lost=$(model get fifo_overflows) reads=$(model get fifo_reads)
	model set fifo_drain 0 && kmod_do rc/send && model set fifo_peak 0 &&
		model set fifo_drain "$1" && model set fifo_hidden "$2" &&
		kmod_set count $doorbells && kmod_do load/flood || return
	lost=$(($(model get fifo_overflows) - lost)) reads=$(($(model get fifo_reads) - reads))
	peak=$(model get fifo_peak)
	echo "# $lost doorbells lost, at most $peak waiting, $reads looks at the FIFO"
}

calm_costs_little() {
	flood 0 0 && ((reads > 0 && reads < doorbells / 256))
}

# The burst asks for eight looks, and only the first four may wait until interrupts are on.
looks_with_interrupts_off() {
	kmod_do step/open && reads=$(model get fifo_reads) && kmod_set count 4096 &&
		kmod_do step/{burst,close} && reads=$(($(model get fifo_reads) - reads)) || return
	((reads >= 4)) || fail "$reads looks at the FIFO"
}

# A FIFO that always reads as empty is as good as no pacing.
overflows_unpaced() {
	flood 1200 1 && ((lost > 0))
}

fits_paced() {
	flood 1200 0 && ((lost == 0 && peak > 250))
}

shows_recovery() {
	local alerts

	alerts=$(figure 'DB Pacing Alerts') &&
		((alerts > 0 && alerts == $(figure 'DB Pacing Complete'))) &&
		(($(figure 'DB Pacing Reschedule') > 0))
}

# The driver learns the FIFO's size when it loads.  The floods change the other two
# options, which are named here so that they are restored as well.
modprobe hca_test && kmod_reload_with fifo_size=$size fifo_drain=0 fifo_hidden=0 || exit
check "a calm FIFO is seldom looked at" calm_costs_little
check "a caller that keeps interrupts off looks itself" looks_with_interrupts_off
check "a kernel flood overflows the FIFO without pacing" overflows_unpaced
check "the same flood fits with pacing" fits_paced
check "debugfs counts the alerts and their ends" wait_for 30 shows_recovery
