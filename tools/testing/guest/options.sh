# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Loads the driver on an adapter that differs from the usual one.  A script that
# reads this leaves the usual adapter behind when it ends.

declare -gA USUAL_OPTIONS=()

# set_options [NAME=VALUE]...: every other option gets its usual value back.
set_options() {
	local name setting

	for name in "${!USUAL_OPTIONS[@]}"; do
		model set "$name" "${USUAL_OPTIONS[$name]}" || return
	done
	for setting; do
		name=${setting%=*}
		USUAL_OPTIONS[$name]=$(model get "$name") && model set "$name" "${setting#*=}" ||
			return
	done
}

# reload_with [NAME=VALUE]...
# shellcheck disable=SC2120
reload_with() {
	{ [[ ! -d /sys/module/$MODULE ]] || driver_unload; } && set_options "$@" && driver_load
}

# kmod_reload_with [NAME=VALUE]...: hca_test also gets the new device.  This needs kmod.sh.
kmod_reload_with() {
	reload_with "$@" && kmod_use
}

# model_has NAME VALUE
model_has() {
	equal "$(model get "$1")" "$2"
}

# The test fails if the driver does not work on the usual adapter again.
restore_options() {
	((${#USUAL_OPTIONS[@]} == 0)) || reload_with || exit 1
}

trap restore_options EXIT
