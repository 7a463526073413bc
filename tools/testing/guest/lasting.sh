# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# bnxt_re's settings in configfs, and the file from which udev sets them.

# shellcheck source=tools/testing/guest/bnxt-settings.sh
. "$TREE/tools/testing/guest/bnxt-settings.sh"
# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"

CONFIGFS=/sys/kernel/config/bnxt_re/$PCI

# configure FILE VALUE
configure() {
	echo "$2" >"$CONFIGFS/$1"
}

# congestion_is FILE MODEL-NAME VALUE: in the firmware, in configfs and in debugfs.
congestion_is() {
	local ours linux

	read -r ours <"$CONFIGFS/cc_config/$1" && read -r linux <"$DEBUGFS/cc_config/$1" &&
		equal "$1 $(model get "cc.$2") $ours $linux" "$1 $3 $3 $3"
}

# The sample, hca-settings.conf, has the values of CC_SETTINGS.  It turns off what the driver turns on.
sample_applies() {
	local setting

	for setting in "${CC_SETTINGS[@]}"; do
		# shellcheck disable=SC2086 # one argument for each part
		congestion_is ${setting//:/ } || return
	done
	has_coalescing || return 0
	holds "$CONFIGFS/cq_coal_cfg/buf_maxtime" 447 && new_cq_coalesces '447 | 17 << 9 | 30 << 14'
}

# The firmware keeps its values over a reload, and the driver keeps them over a recovery.
# With other values in both, only the file can bring those of the sample back.
spoil_settings() {
	local setting

	for setting in "${CC_SETTINGS[@]}"; do
		configure "cc_config/${setting%%:*}" $((!${setting##*:})) || return
	done
	! has_coalescing || configure cq_coal_cfg/buf_maxtime 2
}

# sample_returns_after COMMAND...
sample_returns_after() {
	spoil_settings && congestion_is tos_dscp dscp 0 && "$@" && sample_applies
}
