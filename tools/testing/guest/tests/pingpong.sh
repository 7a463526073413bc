# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# rdma-core's example programs, each comparing its data.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

check "rping with small messages" rping_pair "$ADDR" 50 64
check "rping with large messages" rping_pair "$ADDR" 5 65000
if [[ $PROTO == roce ]]; then
	[[ -z $ADDR6 ]] || check "rping over IPv6" rping_pair "$ADDR6" 10 4096
	check "ibv_rc_pingpong, polling" pingpong rc
	check "ibv_rc_pingpong, with events" pingpong rc -e -s 65536
fi
if has_ud_and_srq; then
	check ibv_ud_pingpong pingpong ud -e -s 512
	check ibv_srq_pingpong pingpong srq -e -q 4
fi
