#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Usage: nvmeof-host.sh ADDRESS [OPTION OF "nvme connect"]...
set -eu
address=$1
shift

modprobe nvme_rdma
nvme connect --transport=rdma --traddr="$address" --trsvcid=4420 \
	--nqn=nqn.2026-01.com.example:disk0 "$@"
