#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Usage: iser-target.sh ADDRESS DEVICE INITIATOR-NAME
set -eu
address=$1 device=$2 initiator=$3
name=iqn.2026-01.com.example:disk0
lio=/sys/kernel/config/target
disk=$lio/core/iblock_0/disk0
tpg=$lio/iscsi/$name/tpgt_1

modprobe -a target_core_iblock iscsi_target_mod ib_isert
mkdir -p $disk
echo "udev_path=$device" >$disk/control
echo 1 >$disk/enable

mkdir -p $tpg/lun/lun_0 "$tpg/acls/$initiator/lun_0"
ln -s $disk $tpg/lun/lun_0/disk0
ln -s $tpg/lun/lun_0 "$tpg/acls/$initiator/lun_0/disk0"
echo 0 >$tpg/attrib/authentication

# LIO opens a TCP listener with every portal, and iWARP needs the same port.
# Made in an empty network namespace, the listener is out of the way.
unshare --net mkdir "$tpg/np/$address:3260"
echo 1 >"$tpg/np/$address:3260/iser"
echo 1 >$tpg/enable
