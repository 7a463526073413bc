# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# NVMe-oF between the kernel's target and host, with the data compared.

# shellcheck source=tools/testing/guest/nvmeof.sh
. "$TREE/tools/testing/guest/nvmeof.sh"

state_is() {
	holds "$CONTROLLER/state" "$1"
}

# Each queue, the admin queue too, is a QP at both ends on this device.
connects() {
	local queues qps

	nvme_connect --nr-io-queues=2 --nr-write-queues=1 --nr-poll-queues=1 --queue-size=16 &&
		read -r queues <"$CONTROLLER/queue_count" || return
	qps=$(rdma resource show qp link "$DEV/1" type RC | wc -l)
	((queues >= 4 && qps >= 2 * queues)) || fail "$queues queues on $qps QPs"
}

# verifies OPTION...: one fio job of random writes, read back.
verifies() {
	fio --name=job --output-format=terse --filename="$DISK" --direct=1 --thread \
		--ioengine=libaio --iodepth=8 --rw=randwrite --verify=crc32c --verify_fatal=1 \
		--verify_state_save=0 "$@" >/dev/null
}

# The host queues what a reset interrupts, so fio must see no error.
resets_under_load() {
	local job before

	before=$(<"/sys/block/${BACKING##*/}/stat")
	verifies --bs=16k --size=2m --offset=8m --rate_iops=64 &
	job=$!
	wait_for 30 backing_differs "$before" && echo 1 >"$CONTROLLER/reset_controller" &&
		wait $job && holds_pattern "$DISK"
}

backing_differs() {
	[[ $(<"/sys/block/${BACKING##*/}/stat") != "$1" ]]
}

reconnects() {
	rm "$PORT/subsystems/$NQN" && wait_for 30 state_is connecting &&
		ln -s "$SUBSYSTEM" "$PORT/subsystems/" && wait_for 60 state_is live &&
		holds_pattern "$DISK"
}

serves_from_srqs() {
	rmmod nvmet_rdma && modprobe nvmet_rdma use_srq=1 srq_size=256 && nvme_serve 16M &&
		nvme_connect --queue-size=16 && matches "$(rdma resource show "$DEV")" 'srq [1-9]' &&
		verified_io "$DISK" && nvme_stop && rmmod nvmet_rdma
}

target_may_use_srqs() {
	[[ $MODULE != erdma ]] || because "erdma has no SRQs" || return
	[[ $ADAPTERS ]] || because "a real host's other targets would get the mode too"
}

user_begin
check "NVMe-oF target listens" nvme_serve 16M || exit
check "NVMe-oF connects read, write and poll queues" connects || exit
check "NVMe-oF 4 KiB, 1 MiB and unaligned I/O verifies" verified_io "$DISK"
check "NVMe-oF polled I/O verifies" verifies --ioengine=io_uring --hipri --bs=8k --size=512k
check "NVMe-oF writes reach the target's disk" pattern_reaches "$DISK" "$BACKING"
check "NVMe-oF survives a controller reset under load" resets_under_load
check "NVMe-oF reconnects to a restarted target" reconnects
check "NVMe-oF disconnects" nvme_stop
check_if target_may_use_srqs "NVMe-oF I/O verifies with a target that uses SRQs" serves_from_srqs
user_end NVMe-oF
