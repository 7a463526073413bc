# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# A device's name under udev with rdma-core's rules.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"
faults_begin || exit

case $MODULE in
erdma) usual=erdma_0 ;;
*) usual=rocep0s17 ;;
esac

is_named() {
	udev_settle && find_device && equal "$DEV" "$1"
}

# This is what udev does at boot, for devices that are there already.
announce() {
	udevadm trigger --action=add --subsystem-match=infiniband
}

keeps_name_at_boot() {
	announce && is_named "$usual"
}

keeps_own_name() {
	local old

	rdma dev set "$DEV" name storage && is_named storage || return
	old=$(device_index) && reset_adapter && comes_back "$old" && is_named storage &&
		rdma dev set storage name "$usual" && is_named "$usual"
}

masked_rule_gives_pci_name() {
	local mask=/etc/udev/rules.d/61-hca-drivers.rules prefix=roce

	[[ $PROTO == roce ]] || prefix=iw
	ln -s /dev/null $mask && udevadm control --reload && announce && is_named "${prefix}p0s17" &&
		rm $mask && udevadm control --reload && rdma dev set "$DEV" name "$usual" &&
		is_named "$usual"
}

check "it has the name that Linux's driver gives it" is_named "$usual"
check "its device link leads to the PCI function" \
	test "/sys/class/infiniband/$DEV/device" -ef "/sys/bus/pci/devices/$PCI"
check "the name stays when udev starts" keeps_name_at_boot
check "an administrator's name outlasts a recovery" keeps_own_name
check_if is_erdma "without our rule it is named after its PCI address" masked_rule_gives_pci_name
