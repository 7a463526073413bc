#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
#
# Usage: apt-install.sh PACKAGE...
# Installs packages in the lab's root without starting their services.
set -eu

test -d /var/lib/lab || {
	echo "$0: this is for the lab's root; run it with \"lab exec\"" >&2
	exit 1
}

printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
chmod +x /usr/sbin/policy-rc.d
echo 'man-db man-db/auto-update boolean false' | debconf-set-selections

# Guests boot from an initrd of the lab's, so the kernels need none.
export DEBIAN_FRONTEND=noninteractive INITRD=No
dpkg --configure --pending
apt-get install -y -o APT::Status-Fd=1 "$@"
apt-get clean
