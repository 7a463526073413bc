# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Twenty load cycles leak nothing, and leave Ethernet alone.  The count of DMA
# pages needs --iommu, and that of allocations --append slub_debug=U,kmalloc-*.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

cycles=20 interface=/sys/class/net/$NETDEV
traces=(/sys/kernel/debug/slab/kmalloc-*/alloc_traces)

# The kernel cannot name an address in a module that has gone.
orphan_allocations() {
	cat "${traces[@]}" | awk -v RS= '/0xffffffff[a-f]/ { sum += $1 } END { print sum + 0 }'
}

# With no driver loaded, every cycle must leave the same.
holdings() {
	echo "$(grep -c ' 0xffffffff[a-f]' /proc/vmallocinfo) mappings of unloaded modules"
	grep -c 'MSI' /proc/interrupts
	cat /proc/iomem
	echo /sys/class/infiniband/* /sys/class/infiniband_verbs/*
}

holdings_are_steady() {
	holdings | diff <(echo "$HOLDINGS") -
}

# Sets HOLDINGS, DMA_PAGES and ALLOCATIONS, once the kernel has filled its caches.
first_cycle() {
	rping_pair "$ADDR" 2 64 && driver_unload && HOLDINGS=$(holdings) || return
	[[ -z $MODEL_FD ]] || DMA_PAGES=$(model get dma_pages) || return
	[[ ! -e ${traces[0]} ]] || ALLOCATIONS=$(orphan_allocations)
}

cycle() {
	driver_load && holds "$interface/operstate" up || return
	(($1 % 10)) || rping_pair "$ADDR" 2 64 || return
	driver_unload && holds "$interface/operstate" up && model_is_empty
}

all_cycles() {
	local number

	for ((number = 1; number <= cycles; number++)); do
		cycle $number || fail "in cycle $number" || return
	done
}

# The core keeps a few objects that a driver's call made; a leak grows by the cycle.
allocations_are_steady() {
	GROWTH=$(($(orphan_allocations) - ALLOCATIONS))
	((GROWTH < cycles / 2))
}

allocations_settle() {
	wait_for 15 allocations_are_steady || fail "$GROWTH more allocations than before"
}

# The count is exact, but for the page by which an old bnxt_en varies (lib.sh).
dma_pages_are_steady() {
	local pages

	pages=$(model get dma_pages) || return
	if ((pages == DMA_PAGES - 1 || pages == DMA_PAGES + 1)) && has_old_bnxt_en; then
		return
	fi
	equal "$pages" "$DMA_PAGES"
}

counts_dma_pages() {
	[[ $MODEL_FD && -e /sys/class/iommu/dmar0 ]] || because "this needs a model and --iommu"
}

traces_allocations() {
	[[ -e ${traces[0]} ]] || because "this needs --append slub_debug=U,kmalloc-*"
}

# A bnxt_en from before the auxiliary bus restarts its rings whenever it lends or
# takes back vectors, whichever driver asks.  Each restart changes the carrier twice.
ethernet_is_undisturbed() {
	local restarts=0 seen=$(($(<"$interface/carrier_changes") - changes))

	if has_old_bnxt_en; then
		restarts=$((1 + 2 * cycles))
	fi
	((seen <= 2 * restarts)) || fail "the carrier has changed $seen times"
}

changes=$(<"$interface/carrier_changes")
check "the driver unloads after traffic" first_cycle || exit
check "$cycles load cycles leave nothing in the adapter" all_cycles || exit
check "load cycles leave no interrupt, mapping or device" holdings_are_steady
check_if counts_dma_pages "load cycles leave no DMA memory" dma_pages_are_steady
check_if traces_allocations "load cycles leave no allocation" allocations_settle
check "load cycles restart Ethernet only where bnxt_en must" ethernet_is_undisturbed
check "the driver loads once more" driver_load
