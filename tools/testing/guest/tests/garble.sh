# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The adapter writes events and completions that nothing has caused.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"
# shellcheck source=tools/testing/guest/seeded.sh
. "$TREE/tools/testing/guest/seeded.sh"
modprobe hca_test && kmod_use || exit

bursts=0 written=0 taken=0 told=0

# burst events|completions SIZE: adds to written.
burst() {
	local count

	((++bursts))
	count=$(model garble "$1" $((SEED << 16 | bursts)) "$2") && ((written += count, 1))
}

# victims_get events|completions BURSTS SIZE: adds to taken and told.
victims_get() {
	local i status=0

	kmod_do stray/open || return
	for ((i = 0; i < $2 && !status; i++)); do
		burst "$1" "$3" && kmod_do stray/poll || status=1
	done
	[[ $REPLY =~ completions\ ([0-9]+)\ events\ ([0-9]+) ]] &&
		((taken += BASH_REMATCH[1], told += BASH_REMATCH[2]))
	kmod_do stray/close && return $status
}

# rounds N KIND BURSTS SIZE
rounds() {
	local round

	for ((round = 0; round < $1 * EFFORT; round++)); do
		victims_get "${@:2}" || return
	done
	echo "# $written $2 written; $taken completions and $told QP events reached the consumer"
}

stray_completions() {
	rounds 10 completions 6 40 && ((taken > 0 && taken < written))
}

stray_events() {
	written=0 taken=0 told=0
	rounds 5 events 6 16 && ((told > 0))
}

# Paused firmware keeps a command in flight for as long as the replies take.
stray_replies_meet_a_command() {
	local caller i status=0

	inject pause || return
	kmod_do load/each_object &
	caller=$!
	wait_for 5 struck || status=1
	for ((i = 0; i < 4 && !status; i++)); do
		burst events 48 && pause 0.1 || status=1
	done
	model fault clear
	wait $caller && return $status
}

burst_cuts_a_connection() {
	burst events 16 && raced 0 1
}

# They meet objects that are being made and destroyed, and commands in flight.
# Only about one burst in ten strikes a connection that has messages to carry, so
# the bursts go on until one has.
hail() {
	local i

	for ((i = 0; i < 40 * EFFORT; i++)); do
		burst events 16 && pause 0.05 || return
	done
	wait_for 60 burst_cuts_a_connection
}

before=$(held)
check "stray completions lose and repeat no request" stray_completions
check "stray events and replies do neither" stray_events
check "nor while objects come and go" impatiently racing hail
check "a stray reply ends no command in flight" stray_replies_meet_a_command
check_if has_two_cpus "an event that meets the freeing of its CQ is harmless" kmod_do stray/free_before_arm
check "the device works afterwards" device_works
check "nothing has leaked" nothing_leaked "$before"
