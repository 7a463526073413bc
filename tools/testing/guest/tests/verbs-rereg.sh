# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Re-registration while the firmware refuses or loses its commands.
# For our drivers only.

# shellcheck source=tools/testing/guest/options.sh
. "$TREE/tools/testing/guest/options.sh"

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
reload_with command_timeout=5 && subtest hca-verbs rereg-timeout
