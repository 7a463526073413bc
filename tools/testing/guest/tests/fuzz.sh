# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Seeded nonsense from a process and from an iWARP peer, and sizes past the limits.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/seeded.sh
. "$TREE/tools/testing/guest/seeded.sh"

before=$(held)
subtest hca-verbs fuzz limit
check fuzz.nothing-leaked nothing_leaked "$before"
