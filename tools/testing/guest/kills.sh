# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Verified I/O in the background, and the death of the adapter under it.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"

RANDOM=${SEED:-1} KILLED=0 TESTER=$BASHPID

# io_start PATH: each block is read back soon after it is written.  The rate
# spares the CPU.
io_start() {
	fio --name=kills --output="$SCRATCH/fio" --filename="$1" --direct=1 --thread --eta=never \
		--ioengine=libaio --iodepth=4 --rw=randwrite --bsrange=4k-32k --size=8m \
		--time_based --runtime=1h --rate_iops=8 --verify=crc32c --verify_backlog=8 \
		--verify_fatal=1 --verify_state_save=0 &
	FIO=$!
}

# fio ends by itself only at an error or a wrong byte.
io_stop() {
	kill -INT "$FIO" || fail "fio has ended" || return
	wait "$FIO"
	FIO=
	matches "$(<"$SCRATCH/fio")" 'err= 0.*READ: .*WRITE: '
}

# The test supplies writes_are_past COUNT, which sets WRITES.
io_goes_on() {
	writes_are_past -1 && wait_for 90 writes_are_past $((WRITES + 8))
}

since_the_kill() {
	dmesg | sed -n "/lab: kill $TESTER.$KILLED\$/,\$p"
}

told_why() {
	since_the_kill | grep -q "$PCI: .*RDMA is down"
}

# The firmware stops at a seeded moment.
hang_adapter() {
	await_moment && model fault hang
}

await_moment() {
	echo "lab: kill $TESTER.$((++KILLED))" >/dev/kmsg
	pause "$((RANDOM % 2)).$((RANDOM % 10))$((RANDOM % 10))"
}

# bnxt_re depends on firmware that notices, sooner or later, and tells bnxt_en.
kill_adapter() {
	if [[ $MODULE == erdma ]]; then
		hang_adapter
	elif ((KILLED % 2 == 0)); then
		hang_adapter && wait_for 60 told_why && model firmware crash
	else
		await_moment && model firmware crash
	fi
}

# recovers COMMAND...: after a kill a new device comes, COMMAND passes, and the
# log has one line about it.
recovers() {
	local old

	old=$(device_index) && kill_adapter && wait_for 90 device_is_not "$old" &&
		wait_for 60 device_ready && "$@" || return
	since_the_kill | grep "$PCI: .*RDMA is down" &&
		equal "$(since_the_kill | grep -cE "$PCI: .*(RDMA is down|no answer)")" 1
}
