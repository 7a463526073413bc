#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
#
# Usage: enter.sh CACHE TREE [DIRECTORY...] -- COMMAND...
# Runs COMMAND in the lab's root, where it also sees each DIRECTORY.  The caller
# provides a mount namespace.
set -eu

cache=$1 tree=$2 root=$1/root
shift 2

for dir in /dev /proc /sys /tmp "$tree"; do
	mount --no-mtab --rbind --mkdir "$dir" "$root$dir"
done
while [ "$1" != -- ]; do
	mount --no-mtab --bind --mkdir "$1" "$root$1"
	shift
done
shift
mount --no-mtab --bind --mkdir "$cache" "$root/var/cache/lab"
# Built under this name, every checkout hits the same entries of ccache.
mount --no-mtab --bind --mkdir "$tree" "$root/src"

unset TMPDIR
export PATH=/usr/lib/ccache:/usr/sbin:/usr/bin HOME=/root LC_ALL=C.UTF-8
export CCACHE_DIR=/var/cache/lab/ccache CCACHE_BASEDIR=/src CCACHE_NOHASHDIR=1
export CCACHE_DEPEND=1 CCACHE_MAXSIZE=1G
exec unshare --root "$root" --wd "$tree" "$@"
