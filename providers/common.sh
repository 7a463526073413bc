# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What the scripts that fetch, compile and package the providers share.
set -euo pipefail
umask 022

die() {
	printf 'hca-drivers: %s\n' "$@" >&2
	exit 1
}

# logged LOG WHAT COMMAND...: the command's output is shown only if it fails.
logged() {
	"${@:3}" >"$1" 2>&1 && return
	tail -n 20 "$1" >&2
	die "$2"
}

# Sets FORMAT to deb or rpm, and VERSION to that of the package with the stock providers.
find_installed() {
	local status

	# shellcheck disable=SC2016
	status=$(dpkg-query -Wf '${db:Status-Status} ${Version}\n' ibverbs-providers 2>/dev/null |
		grep -m1 '^installed ') || true
	if [[ $status ]]; then
		FORMAT=deb VERSION=${status#* }
	elif rpm --quiet --query libibverbs 2>/dev/null; then
		FORMAT=rpm VERSION=$(rpm --query --qf '%{EVR}\n' libibverbs | sed -n 1p)
	else
		die 'the stock providers are not installed, so ours have nothing to replace.' \
			'Run: apt install ibverbs-providers, or: dnf install libibverbs'
	fi
	export FORMAT VERSION
}

# check_release RELEASE: our files use the stock providers' private structures, which any
# release may change.
check_release() {
	local oldest=44 newest=65 major=${1#*:}

	major=${major%%[!0-9]*}
	((major >= oldest)) || die "rdma-core $1 is older than $oldest, the oldest that our providers fit." \
		'Keep the stock providers, or move to a newer release of the distribution.'
	((major <= newest)) || die "rdma-core $1 is newer than $newest, the newest that our providers fit." \
		'Keep the stock providers, or get a newer hca-drivers.'
}

# release_of SOURCE: the release of an unpacked rdma-core.
release_of() {
	grep -soP '^set\(PACKAGE_VERSION "\K[\d.]+' "$1/CMakeLists.txt" ||
		die "$1 is not the unpacked source of rdma-core."
}
