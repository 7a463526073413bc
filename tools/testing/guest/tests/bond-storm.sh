# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# A bond is made, changed and removed, and the firmware crashes, in a seeded order and under
# verified I/O to a mounted filesystem.  Each round has two such steps, and the second does
# not wait for the driver to finish with the first.
#
# For our bnxt_re only, with "--ports 2".

# shellcheck source=tools/testing/guest/bond.sh
. "$TREE/tools/testing/guest/bond.sh"
# shellcheck source=tools/testing/guest/mounted.sh
. "$TREE/tools/testing/guest/mounted.sh"
# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"

MODES=(active-backup balance-xor)

is_bonded() {
	[[ $NETDEV == bond0 ]]
}

# bnxt_en does not survive the closing of a port in the middle of its own reset, and the
# bonding driver closes each port that it takes or releases.
ethernet_is_back() {
	model_says restarting 0 && [[ $(model2 get restarting) == 0 ]]
}

step_make() {
	bond_join "${MODES[RANDOM % 2]}"
}

step_change() {
	bond_leave && step_make
}

step_remove() {
	bond_delete
}

step_crash() {
	model firmware crash && wait_for 90 ethernet_is_back
}

step_restart() {
	local old

	old=$(model get port_polls) && model firmware restart && wait_for 90 ethernet_is_back &&
		wait_for 90 has_polled $((old + 2))
}

has_polled() {
	(($(model get port_polls) >= $1))
}

step_cable() {
	local port=$((RANDOM % 2))

	cable $port down && pause 0.5 && cable $port up
}

take_a_step() {
	local steps=(make make crash)

	! is_bonded || steps=(change remove crash crash restart cable)
	STEP=${steps[RANDOM % ${#steps[@]}]}
	echo "#   $STEP"
	"step_$STEP"
}

has_settled() {
	if is_bonded; then
		is_aggregated
	else
		is_separate && device_ready
	fi
}

round() {
	take_a_step && pause "0.$((RANDOM % 10))" && take_a_step && wait_for 120 has_settled &&
		filesystem_works
}

storm_end() {
	bond_end
	mounted_end
}

faults_begin 4 && check "a filesystem is mounted" mounted_begin 8 || exit
trap storm_end EXIT
aggregation_set 1
for ((number = 1; number <= ${ROUNDS:-3}; number++)); do
	check "it works after round $number" round || exit
done
check "fio and fsck find no error" filesystem_is_whole
check "no memory stays in quarantine" quarantine_empties
