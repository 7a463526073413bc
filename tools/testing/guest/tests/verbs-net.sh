# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# GIDs and the port follow addresses, VLANs, the MTU and the link.

modprobe 8021q && subtest hca-verbs net
