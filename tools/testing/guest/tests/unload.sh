# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The lab runs this after the tests of a boot: what they made must be gone.

unloads_clean() {
	use_adapter "$1"
	[[ ! -d /sys/module/$MODULE ]] || driver_unload || return
	model_is_empty
}

for adapter in $ADAPTERS; do
	check "unload leaves nothing in $adapter" unloads_clean "$adapter"
done
