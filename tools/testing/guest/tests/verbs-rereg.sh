# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Re-registration while the firmware refuses or loses its commands.
# For our drivers only.

# reload_with TIMEOUT
reload_with() {
	driver_unload && model set command_timeout "$1" && driver_load
}

objects_as_before() {
	[[ $(model objects) == "$before" ]]
}

# After a fault the model excuses leaks, so count here.
before=$(model objects)
subtest hca-verbs rereg-fail || exit
check rereg-fail.nothing-leaked wait_for 10 objects_as_before || exit

if [[ $MODULE != bnxt_re ]]; then
	skip "hca-verbs rereg-timeout" "a lost command costs erdma its adapter, and every key"
	exit
fi
usual=$(model get command_timeout)
reload_with 5 && subtest hca-verbs rereg-timeout
status=$?
reload_with "$usual" && ((!status))
