# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# "make check-hardware", with the guest in the place of a real host.
#
# Reads: tools/testing/guest/tests/device.sh tools/testing/guest/tests/nvmeof.sh
# Reads: tools/testing/guest/tests/verbs.sh

report=$SCRATCH/report

on_host() {
	local verbs

	# Building the program takes an emulated CPU minutes, so it gets the lab's.
	verbs=$(command -v hca-verbs) &&
		env -i PATH="/usr/sbin:/usr/bin:${verbs%/*}" \
			make -sC "$TREE" check-hardware REPORT="$report" "$@" 2>&1
}

# refuses REGEX ARGUMENT...
refuses() {
	local output

	! output=$(on_host "${@:2}") && matches "$output" "$1"
}

state() {
	ip -brief address
	losetup
	echo /sys/kernel/config/nvmet/*/* /sys/class/nvme/* /tmp/tmp.*
	stat -c %i "/sys/module/$MODULE" "/sys/class/infiniband/$DEV/"
}

# The lab shows only the last lines of a failure, so the cases that passed are left out.
passes_on_host() {
	local output

	output=$(on_host DEV="$DEV" TESTS="device verbs nvmeof") ||
		fail "$(grep -v '^ *ok ' <<<"$output")" || return
	[[ ! $output =~ [^[:space:]]+:\ line\ [0-9]+:[^$'\n']* ]] ||
		fail "the shell complained: ${BASH_REMATCH[0]}" || return
	matches "$output" "$MODULE \(driver: $DRIVER\), $PROTO" &&
		matches "$output" $'\n'"[1-9][0-9]+ passed, 0 failed$" &&
		{ ! is_ours || matches "$output" "ok [0-9]* *qp.within-limits"; }
}

reports() {
	equal "$(grep -v '^#' "$report")" "$(<"/sys/kernel/debug/$MODULE/$PCI/firmware")" &&
		grep -qx "adapter $ADAPTER" "$report" && grep -qx '# [0-9]* passed, 0 failed' "$report"
}

before=$(state)
check "check-hardware wants a device" refuses "name a device"
check "check-hardware refuses a test that changes the link" \
	refuses "'link' is not one of" DEV="$DEV" TESTS=link
check "check-hardware refuses a report that it cannot write" \
	refuses "REPORT=FILE" DEV="$DEV" TESTS=device REPORT=/proc/report
check "check-hardware passes" passes_on_host
check_if is_ours "check-hardware reports the firmware and the results" reports
check "check-hardware leaves the host as it was" equal "$(state)" "$before"
