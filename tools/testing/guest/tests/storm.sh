# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Two or three upsets at a time strike an adapter that carries ext4 on NVMe-oF, kernel
# QPs with requests outstanding, and processes that churn and get killed.  SEED makes
# the choices, and ROUNDS says how many rounds there are.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/mounted.sh
. "$TREE/tools/testing/guest/mounted.sh"
# shellcheck source=tools/testing/guest/roles.sh
. "$TREE/tools/testing/guest/roles.sh"
# shellcheck source=tools/testing/guest/seeded.sh
. "$TREE/tools/testing/guest/seeded.sh"
# shellcheck source=tools/testing/guest/upsets.sh
. "$TREE/tools/testing/guest/upsets.sh"

ROUNDS=${ROUNDS:-4}
MEMORY_SLACK_MIB=16

post_requests() {
	kmod_use && kmod_set count 4 && kmod_do step/{open_crowd,crowd_sends}
}

# If the device has gone meanwhile, the QPs were drained and judged as it went.
every_request_completes() {
	local drain close removal

	drain=$(<"$KMOD/step/drain") close=$(<"$KMOD/step/close") removal=$(<"$KMOD/removal")
	REPLY=${removal:-$drain$'\n'$close}
	[[ $REPLY != *"not ok "* ]] || fail "$REPLY"
}

# The old device may be about to go, or bnxt_en about to close a netdev that it
# could not open during a reset.  So the whole sequence may have to be repeated.
works_again() {
	netdev_is_up || restore_network || return
	device_ready && replaced_if_due "$1" && kmod_use && kmod_do rc/both_ways cm/private_data
} 2>"$SCRATCH/complaint"

survives_round() {
	local old status=0

	upsets_begin
	old=$(device_index) && post_requests &&
		SEED=$((SEED * 1000 + $1)) WORKERS=2 role_begin nice hca-verbs role.churn || return
	upset_some $((2 + RANDOM % 2)) || status=1
	model fault clear && every_request_completes || status=1
	calm_down || status=1
	role_end && ((!status)) || return
	wait_for "$PATIENCE" works_again "$old" || fail "$(<"$SCRATCH/complaint")" || return
	filesystem_works
}

last_reset() {
	local old

	old=$(device_index) && reset_adapter && comes_back "$old" "$PATIENCE" && filesystem_works &&
		quarantine_empties
}

# The journal waits for as long as a recovery takes, and has not hung meanwhile.
if [[ $DEBUG_KERNEL ]]; then
	echo "$PATIENCE" >/proc/sys/kernel/hung_task_timeout_secs
fi
modprobe hca_test && faults_begin 2 && { [[ $MODULE != erdma ]] || find_virtio; } &&
	check "ext4 is mounted" mounted_begin 5 && measure_memory || exit
first_mib=$FREE_MIB start=$SECONDS
for ((round = 1; round <= ROUNDS; round++)); do
	echo "lab: round $round" >/dev/kmsg
	echo "# round $round, after $((SECONDS - start)) s"
	check "round $round" survives_round $round || exit
done
echo "# $ROUNDS rounds took $((SECONDS - start)) s"
check "free memory is as it was" memory_returns $((first_mib - MEMORY_SLACK_MIB))
echo "# free memory went from $first_mib to $FREE_MIB MiB"
check "a last reset leaves nothing in quarantine" last_reset || exit
check "the filesystem has had no error, and no wrong byte" filesystem_is_whole
