# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# rdma-core's example programs, each comparing its data.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

has_ipv6() {
	[[ $ADDR6 ]] || because "the netdev has no IPv6 address"
}

check "rping with small messages" rping_pair "$ADDR" 50 64
check "rping with large messages" rping_pair "$ADDR" 5 65000
check_if "is_native_roce has_ipv6" "rping over IPv6" rping_pair "$ADDR6" 10 4096
check_if is_roce "ibv_rc_pingpong, polling" pingpong rc
check_if is_roce "ibv_rc_pingpong, with events" pingpong rc -e -s 65536
check_if has_ud_and_srq ibv_ud_pingpong pingpong ud -e -s 512
check_if has_ud_and_srq ibv_srq_pingpong pingpong srq -e -q 4
