# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The initramfs that an installation has rebuilt starts our drivers.  They cannot have
# come from anywhere else, because the root has none of ours.
# Needs --driver none, --initrd, and tools/testing/packaging/boot-image.
# For our drivers only.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

loaded_before_root() {
	matches "$(dmesg)" 'libhca: loading out-of-tree module.*EXT4-fs \(vda\): mounted'
}

is_running() {
	[[ -e /sys/module/libhca/holders/$MODULE ]] &&
		holds "/sys/module/$MODULE/version" "$(<"$TREE/VERSION")" && wait_for 60 device_ready
}

# The initramfs has neither the rule nor the file.  udev on the root announces the
# devices again, as systemd-udev-trigger.service has it do.
gets_settings_by_coldplug() {
	local rules=/etc/udev/rules.d

	equal "$(model get cc.dscp)" 0 &&
		cp "$TREE/scripts/62-hca-settings.rules" $rules &&
		cp "$TREE/tools/hca-settings/hca-settings" /usr/lib/udev &&
		printf '%s\n' 'version = 1' '[all]' 'cc_config/tos_dscp = 26' >/etc/hca-settings.conf &&
		udevadm control --reload && udevadm trigger --action=add --subsystem-match=infiniband &&
		udev_settle && equal "$(model get cc.dscp)" 26
}

modprobe -a ib_uverbs rdma_ucm || exit
check "the modules were loaded before the root was mounted" loaded_before_root
for adapter in $ADAPTERS; do
	use_adapter "$adapter"
	check "our $MODULE has its device" is_running &&
		check "$MODULE carries rping" rping_pair "$ADDR" 5 4096
	[[ $MODULE != bnxt_re ]] ||
		check "its device gets its settings once the root is there" gets_settings_by_coldplug
done
