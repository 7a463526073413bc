# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# udev in a guest.  It gets the stock rules for RDMA devices, and ours.  The others
# are left out, because tests decide when a module is loaded, and because an emulated
# CPU is slow to probe each new disk.

udev_start() {
	local rules=/usr/lib/udev/rules.d

	busybox sh -e <<-END || return
		mkdir /run/rules
		cd $rules
		cp 50-udev-default.rules 60-infiniband.rules 60-rdma-persistent-naming.rules /run/rules
		[ "$DRIVER" != ours ] || cp "$TREE/scripts/61-hca-drivers.rules" \
			"$TREE/scripts/62-hca-settings.rules" /run/rules
		mount --bind /run/rules $rules
	END
	/usr/lib/systemd/systemd-udevd --daemon --resolve-names=never --children-max=2 2>/dev/null
}

# udev_settle: wait until udev has dealt with every device that has appeared.
udev_settle() {
	[[ -z ${UDEV-} ]] || udevadm settle
}
