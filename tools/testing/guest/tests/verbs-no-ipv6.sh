# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# An iWARP adapter that does not offer IPv6.
# For our drivers only.

# reload_with VALUE
reload_with() {
	driver_unload && model set ipv6 "$1" && driver_load
}

log_explains() {
	matches "$(dmesg)" 'this adapter has no iWARP over IPv6'
}

reload_with 0 && subtest hca-verbs no-ipv6 && check no-ipv6.log log_explains
status=$?
reload_with 1 && ((!status))
