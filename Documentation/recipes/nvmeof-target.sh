#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Usage: nvmeof-target.sh ADDRESS DEVICE HOST-NQN
set -eu
address=$1 device=$2 host=$3
name=nqn.2026-01.com.example:disk0
nvmet=/sys/kernel/config/nvmet
subsystem=$nvmet/subsystems/$name
port=$nvmet/ports/4420

modprobe nvmet_rdma
mkdir $subsystem $subsystem/namespaces/1
echo "$device" >$subsystem/namespaces/1/device_path
echo 1 >$subsystem/namespaces/1/enable
mkdir -p "$nvmet/hosts/$host"
ln -s "$nvmet/hosts/$host" $subsystem/allowed_hosts/

mkdir $port
echo rdma >$port/addr_trtype
echo ipv4 >$port/addr_adrfam
echo "$address" >$port/addr_traddr
echo 4420 >$port/addr_trsvcid
ln -s $subsystem $port/subsystems/
