# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Connection set-up, with good peers and with bad ones on the guest's address.

# Allocated TCP sockets include those of the kernel, and closed ones that leak.
sockets() {
	[[ $(</proc/net/sockstat) =~ alloc\ ([0-9]+) ]] && echo "${BASH_REMATCH[1]}"
}

held() {
	echo "$(sockets) $(rdma resource show "$DEV")"
}

nothing_leaked() {
	[[ $(held) == "$before" ]]
}

before=$(held)
hca-verbs timeout >/tmp/timeout.log &
slow=$!
subtest hca-verbs cm mpa
check "hca-verbs timeout" collect $slow /tmp/timeout.log
check cm.nothing-leaked wait_for 10 nothing_leaked || fail "$before became $(held)"
