#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Usage: iser-initiator.sh TARGET-ADDRESS
set -eu
address=$1
name=iqn.2026-01.com.example:disk0

modprobe ib_iser
iscsiadm -m node -T $name -p "$address:3260" -I iser -o new
iscsiadm -m node -T $name -p "$address:3260" -I iser --login
