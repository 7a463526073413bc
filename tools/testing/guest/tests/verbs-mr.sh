# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Memory regions of every shape, up to 4 GiB and more; re-registration; windows.

echo 10 >/proc/sys/vm/nr_hugepages
trap 'echo 0 >/proc/sys/vm/nr_hugepages' EXIT

subtest hca-verbs mr bigmr rereg window
# udmabuf is the only exporter that needs no GPU.
check_if has_udmabuf "hca-verbs dmabuf" hca-verbs dmabuf
