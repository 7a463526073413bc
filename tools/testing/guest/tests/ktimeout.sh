# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The failures that each cost a command timeout.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"
modprobe hca_test && faults_begin || exit

cq_is_refused() {
	! kmod_do step/create_cq
}

# The wait is no shorter than the timeout, so slow firmware keeps its device.
times_out() {
	within "$LIMIT_MS" cq_is_refused && struck &&
		((ELAPSED_MS >= (COMMAND_TIMEOUT - 1) * 1000))
}

# The reply comes a second after the timeout, while the adapter is being judged.  It
# completes its own command and no other, and a connection from before still works.
late_reply() {
	kmod_do step/open && inject delay 1 $(((COMMAND_TIMEOUT + 1) * 1000)) &&
		within "$LIMIT_MS" kmod_do step/create_cq && struck &&
		kmod_do step/{create_cq,create_cq,recv_chain,send_chain,close} load/each_object &&
		driver_unload && model_is_empty && host_is_clean
}

lost_reply() {
	inject drop 1 && times_out && within "$PROMPT_MS" driver_unload && model_is_empty
}

# A driver that recovers takes the device away, and the session with it.
told_fatal() {
	EVENTS+=$(<"$KMOD/removal")$(<"$KMOD/step/events")
	[[ $EVENTS == *"event: device fatal error"* ]]
}

drain_when_dead() {
	kill_under_load && within "$LIMIT_MS" kmod_do step/drain && wait_for 5 told_fatal &&
		within "$LIMIT_MS" driver_unload
}

for case in late_reply lost_reply drain_when_dead; do
	check "${case//_/ }" $case
	check "the device works after ${case//_/ }" revive
done
