# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Two adapters of one driver are numbered in PCI order, whichever is up first.
# Needs both adapters, --no-load and --no-udev.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/comeback.sh
. "$TREE/tools/testing/guest/comeback.sh"

read -r first second <<<"$ADAPTERS"
stem=bnxt_re
[[ $MODULE != erdma ]] || stem=erdma_

# has_number ADAPTER NUMBER
has_number() {
	use_adapter "$1" && wait_for 60 device_ready && equal "$DEV" "$stem$2"
}

second_is_up_first() {
	use_adapter "$first" && inject pause && modprobe -a ib_uverbs "$MODULE" &&
		has_number "$second" 1 && use_adapter "$first" || return
	[[ ! $DEV ]] || fail "the first adapter was not held up" || return
	model fault clear && has_number "$first" 0
}

registered_again() {
	[[ $(rdma dev show "$stem$1" 2>/dev/null) != @(''|"$2":*) ]]
}

# recovers ADAPTER NUMBER
recovers() {
	local line

	use_adapter "$1" && line=$(rdma dev show "$DEV") && reset_adapter &&
		wait_for 90 registered_again "$2" "${line%%:*}" && has_number "$1" "$2"
}

check "the second adapter has number 1, though it is up first" second_is_up_first || exit
check "the second keeps its number in a recovery" recovers "$second" 1
check "so does the first" recovers "$first" 0
