# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What the tests of storage protocols have in common.

export RECIPES=$TREE/Documentation/recipes LIO=/sys/kernel/config/target
PATTERN=$SCRATCH/pattern

# The counts that a user must leave as it found them.  The core keeps its CQs.
resources() {
	rdma resource show "$DEV" | grep -oE '\b(pd|qp|mr) [0-9]+'
}

resources_are() {
	[[ $(resources) == "$1" ]]
}

# Sets BEFORE, and makes data that no earlier test has left anywhere.
user_begin() {
	BEFORE=$(resources)
	head -c 3M /dev/urandom >"$PATTERN"
}

user_end() {
	check "$1 leaves no PD, QP or MR" wait_for 15 resources_are "$BEFORE"
}

# verified_io PATH: small, large and unaligned transfers, each read back.
verified_io() {
	fio --output-format=terse --filename="$1" --direct=1 --ioengine=libaio --thread \
		--rw=randwrite --verify=crc32c --verify_fatal=1 --verify_state_save=0 \
		--iodepth=8 --stonewall \
		--name=small --bs=4k --size=512k \
		--name=large --bs=1m --size=8m \
		--name=unaligned --bsrange=512-128k --iomem_align=512 --size=4m >/dev/null
}

# holds_pattern PATH: by a read that no cache answers.
holds_pattern() {
	dd if="$1" bs=1M count=3 iflag=direct status=none | cmp - "$PATTERN"
}

# pattern_reaches PATH BACKING: what is written to PATH is found in the target.
pattern_reaches() {
	dd if="$PATTERN" of="$1" bs=1M oflag=direct conv=notrunc,nocreat status=none &&
		holds_pattern "$2"
}

# Sets BACKING to a RAM disk for LIO.
lio_begin() {
	modprobe -a brd sd_mod target_core_iblock || return
	[[ -d $LIO ]] || mount -t configfs configfs /sys/kernel/config || return
	export BACKING=/dev/ram0
}

# Sets DISK to the initiator's view of LIO's disk.
find_disk() {
	local path

	for path in /sys/block/sd*; do
		DISK=/dev/${path##*/}
		holds "$path/device/vendor" LIO-ORG && [[ -b $DISK ]] && return
	done
	return 1
}

# lio_end TPG: take down a portal group, its target and its disk.
lio_end() {
	echo 0 >"$1/enable" &&
		rm "$1"/{acls/*,lun}/lun_0/disk0 &&
		find "$1"/np -mindepth 1 -maxdepth 1 -exec rmdir {} + &&
		rmdir "$1"/acls/*/lun_0 "$1"/acls/* "$1/lun/lun_0" "$1" "${1%/*}" \
			$LIO/core/iblock_0{/disk0,}
}
