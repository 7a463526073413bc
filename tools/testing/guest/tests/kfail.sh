# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Each command of making, using and destroying one of every object fails in turn.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"
modprobe hca_test && faults_begin || exit

# An object stays in the adapter only if it was its destruction that failed, and
# the caller is never told of that.
sweep() {
	local n before

	for ((n = 1; ; n++)); do
		before=$(model objects) && inject fail $n || return
		if kmod_do load/each_object 2>/dev/null; then
			struck || break
		else
			echo "command $n: ${REPLY//not ok/failed:}"
			struck && [[ $REPLY != *" gave "* && $REPLY != *"in time"* ]] &&
				equal "$(model objects)" "$before" || return
			((++refused))
		fi
	done
	echo "$((n - 1)) commands, $refused errors returned"
	model fault clear && ((refused >= 5))
}

nothing_left() {
	driver_unload && model_is_empty && host_is_clean && revive
}

slow_reply() {
	inject delay 1 2000 && kmod_do load/each_object && struck
}

refused=0
check "a slow reply is waited for" slow_reply
check "each command fails in turn" sweep
check "nothing is left of the failures" nothing_left
