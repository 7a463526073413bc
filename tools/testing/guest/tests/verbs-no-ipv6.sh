# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# An iWARP adapter that does not offer IPv6.
# For our drivers only.

# shellcheck source=tools/testing/guest/options.sh
. "$TREE/tools/testing/guest/options.sh"

reload_with ipv6=0 && subtest hca-verbs no-ipv6 &&
	check no-ipv6.log logged "this adapter has no iWARP over IPv6"
