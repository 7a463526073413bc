# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Memory regions of every shape, up to 4 GiB and more; re-registration; windows.

huge_pages=/sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages
echo 10 >$huge_pages
trap 'echo 0 >$huge_pages' EXIT

subtest hca-verbs mr bigmr rereg window
# udmabuf is the only exporter that needs no GPU.
check_if has_udmabuf "hca-verbs dmabuf" hca-verbs dmabuf
