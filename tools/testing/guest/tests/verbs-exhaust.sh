# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Run out of QPs, CQs and MRs, on an adapter that is set to have few of them.

# shellcheck source=tools/testing/guest/options.sh
. "$TREE/tools/testing/guest/options.sh"

few=(qp_blocks=1)
is_erdma || few=(max_qp=200 max_cq=200 max_mr=200)

reload_with "${few[@]}" && subtest hca-verbs exhaust
