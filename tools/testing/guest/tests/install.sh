# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Install as an administrator does, from git and as a package, then use and remove.
# METHODS narrows that.  The initramfs is left to tools/testing/packaging/cases.
# Needs --driver none, both kinds of adapter, and tools/testing/packaging/prepare.
# For our drivers only.

# shellcheck source=tools/testing/packaging/common.sh
. "$TREE/tools/testing/packaging/common.sh"

PATH=/usr/local/sbin:/usr/local/bin:$PATH
export ALL_BUILDABLE=1
set +h # our commands change their places
read -ra methods <<<"${METHODS:-git deb}"

install_git() {
	git config --global safe.directory '*' && git clone -q "file://$OUT/repository" /root/clone &&
		make -C /root/clone install
}

remove_git() {
	make -C /root/clone uninstall
}

install_deb() {
	dpkg -i "$OUT/package.deb"
}

remove_deb() {
	dpkg --remove hca-drivers-dkms
}

signed() {
	equal "$(modinfo -F signer libhca erdma bnxt_re | uniq -c | xargs)" \
		'3 DKMS module signing key'
}

doctor_says() {
	! keep_output hca-doctor && matches "$LOG" "$1"
}

loads_by_modalias() {
	modaliases | xargs modprobe -ab && wait_for 60 device_ready
}

ours_loads() {
	udevadm control --reload && loads_by_modalias && [[ -e /sys/module/libhca/holders/$MODULE ]] &&
		holds "/sys/module/$MODULE/version" "$(<"$TREE/VERSION")"
}

distribution_loads() {
	use_adapter "${ADAPTERS#* }"
	loads_by_modalias && [[ ! -e /sys/module/libhca ]]
}

# The firmware keeps a value when the driver goes, so this leaves another for the next time.
has_its_settings() {
	equal "$(model get cc.dscp)" 26 &&
		matches "$(hca-settings show)" 'cc_config/tos_dscp = 26' &&
		echo 0 >"/sys/kernel/config/bnxt_re/$PCI/cc_config/tos_dscp"
}

carries_demo() (
	# shellcheck source=/dev/null
	. "$TREE/tools/testing/guest/tests/demo.sh"
)

signature_refused() {
	echo 1 >/sys/module/module/parameters/sig_enforce &&
		! keep_output modprobe erdma && matches "$LOG" 'Key was rejected' &&
		doctor_says 'Secure Boot refuses erdma: the key "DKMS.*mokutil --import'
}

ships_bnxt_re() {
	[[ $shipped ]] || because "the distribution has no bnxt_re for this kernel"
}

reduce_system && skip_compiler && cd /root || exit
modprobe rdma_ucm || exit
printf '%s\n' 'version = 1' '[all]' 'cc_config/tos_dscp = 26' >"$SETTINGS"
clean=$(system_state)
shipped=$(modinfo -n bnxt_re 2>/dev/null)
check_if ships_bnxt_re "the distribution's bnxt_re loads" distribution_loads

for method in "${methods[@]}"; do
	check "$method: installs" keep_output "install_$method" || exit
	check_if ships_bnxt_re "$method: says how to replace the loaded module" \
		matches "$LOG" 'modprobe -r bnxt_re.*hca-doctor'
	check_if ships_bnxt_re "$method: hca-doctor names the loaded module" \
		doctor_says 'the loaded bnxt_re differs from the installed one'
	[[ ! $shipped ]] || rmmod bnxt_re
	check "$method: ours take precedence" installed_are bnxt_re erdma libhca
	check "$method: DKMS signed them" signed
	for adapter in $ADAPTERS; do
		use_adapter "$adapter"
		check "$method: $MODULE loads by modalias" ours_loads &&
			check "$method: $MODULE carries the demo" carries_demo
		[[ $MODULE != bnxt_re ]] || check "$method: udev applies the settings" has_its_settings
	done
	check "$method: hca-doctor finds no problem" hca-doctor
	check "$method: they unload" rmmod erdma bnxt_re libhca
	# Enforcement lasts until the next boot.
	[[ $method != "${methods[-1]}" ]] ||
		check "$method: hca-doctor names a key that is not enrolled" signature_refused
	check "$method: removes" "remove_$method"
	check "$method: the distribution's state is back" state_is "$clean"
	check_if ships_bnxt_re "$method: its bnxt_re loads again" distribution_loads
done
