# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Writes down what each of the guest's devices offers, in $OUT/ADAPTER.offers/.

# files DIRECTORY...: each with its mode.
files() {
	find "$@" -mindepth 1 -printf '%m %p\n' 2>/dev/null
	return 0
}

# Runs while hca-offers holds its objects.
while_in_use() {
	local kind

	for kind in qp cq mr srq pd ctx; do
		rdma -j -dd resource show $kind dev "$DEV" 2>/dev/null >"netlink-$kind" ||
			rdma -j -dd resource show $kind link "$DEV/1" >"netlink-$kind" || return
	done
	rdma -j -dd resource show "$DEV" >netlink-resource &&
		rdma -j -dd dev show "$DEV" >netlink-dev &&
		rdma -j -dd link show "$DEV/1" >netlink-link &&
		rdma -j -dd statistic show link "$DEV/1" >counters &&
		files "/sys/kernel/debug/$MODULE" >debugfs &&
		{ cat "/sys/kernel/debug/$MODULE/$PCI"/{info,QPs/0x1} 2>/dev/null || true; } >lines
}

# describe ADAPTER
describe() {
	local uverbs=("/sys/bus/pci/devices/$PCI"/infiniband_verbs/*)

	mkdir "$OUT/$1.offers" && cd "$OUT/$1.offers" &&
		echo "$DEV $PCI" >names &&
		cat "/sys/kernel/debug/hca_ops/$DEV" >ops &&
		modinfo "$MODULE" >module &&
		ibv_devinfo -vd "$DEV" >devinfo &&
		files "/sys/class/infiniband/$DEV/" "${uverbs[@]}" >sysfs &&
		"$TREE/build/features/hca-offers" "$DEV" bash -c while_in_use >uverbs
}

export -f files while_in_use
insmod "$TREE/build/features/ops/hca_ops.ko" || exit
for adapter in $ADAPTERS; do
	use_adapter "$adapter" && check "$adapter is described" describe "$adapter"
done
rmmod hca_ops
