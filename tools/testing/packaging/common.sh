# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# For a system that will be thrown away: a guest, or the sandbox.
# The caller sets TREE and KERNEL.

RELEASE=$(<"/var/lib/lab/$KERNEL")
export RELEASE MODULE_DIR=/lib/modules/$RELEASE INITRD=/boot/initrd.img-$RELEASE
export COMPILED=$TREE/build/dkms/$KERNEL
SETTINGS=/etc/hca-settings.conf

# Leave one kernel, with just the modules that the tests load: depmod unpacks
# every module that it finds, and DKMS runs it several times.
reduce_system() {
	local small

	small=$(mktemp -d)
	mkdir "$small/$RELEASE"
	grep -E '/(bnxt_en|bnxt_re|virtio_(net|blk|pci)|ext4|rdma_ucm|nvmet?-rdma|loop|crc.*)\.ko[^ ]*:' \
		"$MODULE_DIR/modules.dep" | tr -d : | xargs printf '%s\n' | sort -u |
		(cd "$MODULE_DIR" && xargs cp --parents -t "$small/$RELEASE") &&
		cp "$MODULE_DIR"/modules.{order,builtin*} "$small/$RELEASE" &&
		ln -s "$(realpath "$MODULE_DIR/build")" "$small/$RELEASE/build" &&
		mount --bind "$small" /usr/lib/modules && depmod "$RELEASE" || return
	rm -f /boot/initrd.img-*
}

# From here on, DKMS gets the modules that "prepare" has compiled.
skip_compiler() {
	PATH=$TREE/tools/testing/packaging/bin:$PATH
}

# Everything that an installation may touch, but for DKMS's signing key.
system_state() {
	find "$MODULE_DIR/" -type f \( -name '*.ko*' -o -name modules.dep -o -name modules.alias \) \
		-exec cksum {} + | sort
	find /usr/src /var/lib/dkms /usr/{,local/}bin /usr/{,local/}share/man/man1/ \
		/{etc,usr/share}/initramfs-tools/hooks -maxdepth 1 -name 'hca-d*' 2>/dev/null
	find /usr/lib/{udev/rules.d,dracut/modules.d} -name '*hca-d*' 2>/dev/null
	find /usr/lib/udev /usr/{,local/}{sbin,share/man/man8}/ -name '*hca-settings*' 2>/dev/null
	cksum "$SETTINGS" 2>/dev/null
	initramfs_modules
}

state_is() {
	diff <(echo "$1") <(system_state)
}

# use_generator initramfs-tools|dracut
use_generator() {
	GENERATOR=$1
	[[ $1 != dracut ]] || INITRD=/boot/initramfs-$RELEASE.img
}

# A small image that can mount a root, with the kernel's bnxt_re in it.
make_initramfs() {
	local modules='bnxt_re virtio_pci virtio_blk ext4'

	if [[ ${GENERATOR-} == dracut ]]; then
		printf '%s\n' 'hostonly=no' 'compress=cat' 'do_strip=no' 'early_microcode=no' \
			"drivers+=' $modules '" "omit_dracutmodules+=' shutdown '" \
			>/etc/dracut.conf.d/lab.conf && dracut --quiet "$INITRD" "$RELEASE"
	else
		printf '%s\n' MODULES=list BUSYBOX=n COMPRESSLEVEL=1 RESUME=none FSTYPE=tmpfs \
			>/etc/initramfs-tools/conf.d/lab &&
			tr ' ' '\n' <<<"$modules" >>/etc/initramfs-tools/modules &&
			update-initramfs -c -k "$RELEASE"
	fi && [[ $(initramfs_modules) == kernel/*/bnxt_re ]]
}

# rpm_here ARGUMENT...: this system's packages are dpkg's, so rpm knows of none.  Its plugin
# that gives each scriptlet a mount namespace does not work in the lab's root.
rpm_here() {
	rpm --nodeps --noplugins --define "_install_script_path $PATH" "$@"
}

initramfs_modules() {
	[[ ! -e $INITRD ]] ||
		lsinitramfs "$INITRD" | grep -oP '/modules/[^/]+/\K.*/(libhca|erdma|bnxt_re)(?=\.ko)' |
		sort
}

# installed_are MODULE...: the DKMS modules that modprobe finds, in this order.
installed_are() {
	equal "$(modinfo -k "$RELEASE" -n bnxt_re erdma libhca 2>/dev/null |
		grep -oP '/updates/dkms/\K\w+' | xargs)" "$*"
}

# keep_output COMMAND...: keep the output in LOG as well.
keep_output() {
	local status=0

	LOG=$("$@" 2>&1) || status=$?
	echo "$LOG"
	return $status
}
