# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# iWARP connections that nobody completes leave a listener's backlog in time.
#
# For our drivers only.

subtest hca-verbs slow.backlog-times-out
