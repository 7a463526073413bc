# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# bnxt_re's settings on a system that Secure Boot has locked down from its start.
# Needs --secure-boot, and tools/testing/packaging/with-settings.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/lasting.sh
. "$TREE/tools/testing/guest/lasting.sh"

is_locked_down() {
	mount -t securityfs securityfs /sys/kernel/security &&
		matches "$(</sys/kernel/security/lockdown)" '\[integrity\]' &&
		logged 'locked down from EFI Secure Boot'
}

debugfs_is_closed_to_writes() {
	refused 'not permitted' put cc_config/tos_dscp 1 && congestion_is tos_dscp dscp 37
}

can_be_written() {
	configure cc_config/tos_dscp 46 && congestion_is tos_dscp dscp 46 || return
	has_coalescing || return 0
	configure cq_coal_cfg/normal_maxbuf 5 && holds "$CONFIGFS/cq_coal_cfg/normal_maxbuf" 5 &&
		new_cq_coalesces '447 | 5 << 9 | 30 << 14'
}

saved_setting_lasts() {
	configure cc_config/tos_dscp 46 && /usr/lib/udev/hca-settings show >/etc/hca-settings.conf &&
		spoil_settings && driver_reload && congestion_is tos_dscp dscp 46
}

check "Secure Boot has locked the kernel down" is_locked_down || exit
check "the boot has applied the file, and debugfs can be read" sample_applies
check "debugfs cannot be written" debugfs_is_closed_to_writes
check "configfs can be written" can_be_written
check "the settings are the same after a reload" sample_returns_after driver_reload
check "the settings are the same after a recovery" sample_returns_after recover
check "a setting that was written and saved outlasts a reload" saved_setting_lasts
