# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The cache lines that pass between two CPUs, as the lab's QEMU plugin counts them.
# This needs --plugin.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
modprobe hca_test && kmod_use || exit

# passes NAME MOST: the last case has passed at most MOST lines in the mean of its rounds.
passes() {
	[[ $REPLY =~ figure\ passed\.$1\ ([0-9]+)/([0-9]+) ]] || return
	((BASH_REMATCH[1] <= $2 * BASH_REMATCH[2])) || fail "$REPLY"
}

apart() {
	kmod_do cpus/apart && passes apart 0
}

# The line of the log entry goes there and back.  Little else may pass.
posted_and_polled() {
	kmod_do cpus/post_here_poll_there && passes send 3 && passes recv 3
}

check "CPUs with their own QPs and CQs write no common line" apart
check "nor while they keep interrupts off for thousands of doorbells" kmod_do cpus/apart_in_bursts
check "a request that another CPU polls passes at most three lines" posted_and_polled
