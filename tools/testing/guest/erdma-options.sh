# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What the tests of unusual erdma adapters share.

# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"
# shellcheck source=tools/testing/guest/options.sh
. "$TREE/tools/testing/guest/options.sh"

# The second query follows the first, and one command for each vector.
no_qps_after_all() {
	local vectors

	vectors=$(advertised num_comp_vectors) && driver_unload && dmesg -C &&
		inject delay $((vectors + 2)) 3000 && modprobe erdma && wait_for 10 struck &&
		set_options qp_blocks=0 && wait_for 20 logged "cannot set up the device's limits" &&
		reload_with
}
