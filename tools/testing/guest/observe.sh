# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What the tests of resource dumps, tracepoints and the health report share.

TRACING=/sys/kernel/tracing

# resources KIND FILTER [OPTION]: what jq makes of "rdma -dd resource show KIND".
resources() {
	local scope=(dev "$DEV")

	[[ $1 != qp ]] || scope=(link "$DEV/1")
	rdma -j "${3:--dd}" resource show "$1" "${scope[@]}" >"$SCRATCH/resources" &&
		jq -c "$2" "$SCRATCH/resources"
}

# counter NAME: one of the port's.
counter() {
	echo "$(<"/sys/class/infiniband/$DEV/ports/1/hw_counters/$1")"
}

mount_tracing() {
	[[ -d $TRACING/events ]] || mount -t tracefs tracefs $TRACING
}

# traced EVENTS COMMAND...: run it with these tracepoints on, named without their
# "hca_".  TRACE gets their lines.
traced() {
	local event status=0

	mount_tracing || return
	echo 0 >$TRACING/options/context-info
	: >$TRACING/trace
	for event in $1; do
		echo 1 >"$TRACING/events/hca/hca_$event/enable" || return
	done
	"${@:2}" || status=$?
	echo 0 >$TRACING/events/hca/enable
	# shellcheck disable=SC2034 # for the caller
	TRACE=$(<$TRACING/trace)
	return $status
}

# in_order TEXT REGEX...: each matches a later line than the one before it.
in_order() {
	local line text=$1

	shift
	while (($#)) && read -r line; do
		[[ ! $line =~ $1 ]] || shift
	done <<<"$text"
	((!$#)) || fail "no line matches '$1' in its place in:"$'\n'"$text"
}

# cq_error ID: the adapter reports that this CQ has failed.
cq_error() {
	if [[ $MODULE == erdma ]]; then
		model event cq "$1"
	else
		model event 0x38 0xc1 "$1"
	fi
}
