# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What "make demo" shows for each adapter.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"
# shellcheck source=tools/testing/guest/nvmeof.sh
. "$TREE/tools/testing/guest/nvmeof.sh"

show() {
	echo "\$ $*"
	"$@"
}

transfer() {
	local report

	report=$(fio --name=demo --filename="$DISK" --direct=1 --ioengine=libaio --thread \
		--iodepth=8 --rw=write --bs=128k --size=64m --verify=crc32c --verify_fatal=1 \
		--verify_state_save=0) || fail "$report" || return
	matches "$report" 'READ:.*io=64\.0MiB.*WRITE:.*io=64\.0MiB'
}

printf '\n== %s on Linux %s, driver: %s ==\n' "$ADAPTER" "$(</proc/sys/kernel/osrelease)" "$DRIVER"
check "rdma link" show rdma link show "$DEV/1"
check ibv_devinfo show ibv_devinfo -d "$DEV"
check "rping -V, 20 rounds" rping_pair "$ADDR" 20 4096
check_if has_ud_and_srq ibv_rc_pingpong pingpong rc
check_if has_ud_and_srq ibv_ud_pingpong pingpong ud -s 512
check_if has_ud_and_srq ibv_srq_pingpong pingpong srq -q 4
check "NVMe-oF target listens" nvme_serve 64M || exit
check "NVMe-oF host connects" nvme_connect --queue-size=32 || exit
check "fio writes and verifies 64 MiB over NVMe-oF/RDMA" transfer
