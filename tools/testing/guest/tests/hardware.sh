# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# "make check-hardware", with the guest in the place of a real host.
#
# Reads: tools/testing/guest/tests/device.sh tools/testing/guest/tests/nvmeof.sh

on_host() {
	env -i PATH=/usr/sbin:/usr/bin make -sC "$TREE" check-hardware "$@" 2>&1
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

passes_on_host() {
	local output

	output=$(on_host DEV="$DEV" TESTS="device nvmeof") || fail "$output" || return
	matches "$output" "$MODULE \(driver: $DRIVER\), $PROTO" &&
		matches "$output" $'\n'"[1-9][0-9] passed, 0 failed$"
}

before=$(state)
check "check-hardware wants a device" refuses "name a device"
check "check-hardware refuses a test that changes the link" \
	refuses "'link' is not one of" DEV="$DEV" TESTS=link
check "check-hardware passes" passes_on_host
check "check-hardware leaves the host as it was" equal "$(state)" "$before"
