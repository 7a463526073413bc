# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Each command in turn fails, is lost, and is answered after its timeout.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/sweep.sh
. "$TREE/tools/testing/guest/sweep.sh"
modprobe hca_test && hash hca-verbs && faults_begin 1 || exit

# shellcheck disable=SC2086 # a list
sweep_all ${KINDS:-fail drop delay} || exit
# For erdma a late reply is a lost one: the adapter has been reset before it comes.
if [[ $MODULE != bnxt_re ]]; then
	skip "late replies, and failures of bnxt_en's channel" "this is for bnxt_re"
elif [[ -z $KINDS ]]; then
	WORKLOADS='kernel_objects user_objects' sweep_all late && WORKLOADS=load sweep_all hwrm
fi
