# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Run a workload again and again, with a fault at its first point, then at its
# second, until the fault finds no point to strike.

# shellcheck source=tools/testing/guest/kfault.sh
. "$TREE/tools/testing/guest/kfault.sh"

# A process can then destroy its objects after the device has gone.
export RDMAV_ALLOW_DISASSOC_DESTROY=1

declare -A ALLOCATOR=([slab]=/sys/kernel/debug/failslab [page]=/sys/kernel/debug/fail_page_alloc)
# An allocation counts if it is made within so many calls of the driver's code.
declare -A FRAMES=([slab]=8 [page]=12)

# span REGEX FILES: write where the functions that match start and end.
span() {
	local text

	mapfile -t text < <(grep -E " [tT] $1" /proc/kallsyms | sort)
	echo "0x${text[0]%% *}" >"$2-start" && printf '%#x' $((0x${text[-1]%% *} + 1024)) >"$2-end"
}

# Strike only the allocations of the driver that is loaded now, and not the
# hundreds of debugfs, whose failures no driver looks at.
aim_at_driver() {
	local dir=${ALLOCATOR[$KIND]}

	span ".*\[$MODULE\]" "$dir/require" &&
		span '(__)?debugfs_create_(dir|file)$' "$dir/reject" &&
		echo "${FRAMES[$KIND]}" >"$dir/stacktrace-depth" &&
		echo N >"$dir/ignore-gfp-wait" && echo 0 >"$dir/verbose" &&
		echo 0 >"$dir/times" && echo 100 >"$dir/probability" || return
	[[ $KIND == slab ]] || { echo 0 >"$dir/min-order" && echo N >"$dir/ignore-gfp-highmem"; }
}

# arm N
# A reply with a delay still reaches its caller, and a late one no longer does.
# The kernel's count of allocations cannot be read or reset, but it rests at
# "interval" after each failure.
arm() {
	local interval

	case $KIND in
	fail | drop) inject "$KIND" "$1" ;;
	delay) inject delay "$1" $((COMMAND_TIMEOUT * 1000 + 500)) ;;
	late) inject delay "$1" $((COMMAND_TIMEOUT * 1000 + 2600)) ;;
	hwrm) model set hwrm_fail "$1" ;;
	*)
		read -r interval <"${ALLOCATOR[$KIND]}/interval" &&
			echo $((interval + $1)) >"${ALLOCATOR[$KIND]}/interval" &&
			echo 1 >"${ALLOCATOR[$KIND]}/times"
		;;
	esac
}

has_struck() {
	case $KIND in
	fail | drop | delay | late) struck ;;
	hwrm) (($(model get hwrm_fail) == 0)) ;;
	*) holds "${ALLOCATOR[$KIND]}/times" 0 ;;
	esac
}

# disarm WORKLOAD: an allocator has to fail once more, for its count to be known.
disarm() {
	case $KIND in
	fail | drop | delay | late) model fault clear ;;
	hwrm) model set hwrm_fail 0 ;;
	*) until has_struck; do "$1" || return; done ;;
	esac
}

# Workloads.  Each counts in REFUSED the errors that it was given, and fails if
# anything else is wrong.

ready_or_struck() {
	has_struck || { find_device && { [[ $PROTO == iwarp ]] || find_gid "$ADDR"; }; }
}

# Bring-up runs in the background, and unbinding waits for it.
load() {
	driver_bind 2>/dev/null || { has_struck && ((++REFUSED)); return; }
	wait_for 60 ready_or_struck && driver_unbind && nothing_remains
}

# refusal TEXT PATTERN: a workload's failure is an error return, unless it matches.
refusal() {
	has_struck && [[ ! $1 =~ $2 ]] && ((++REFUSED)) || fail "$1" || return
	[[ $KIND == @(drop|delay|late) ]] || equal "$(model objects)" "$OBJECTS"
}

# An object stays in the adapter if its command timed out or its destruction
# failed.  It must go when the driver does.
start_afresh_if_needed() {
	find_device && port_is ACTIVE 2>/dev/null && [[ $(model objects) == "$OBJECTS" ]] && return
	[[ $KIND != @(slab|page) ]] || fail "the adapter holds: $(model objects)" || return
	driver_unbind && nothing_remains && driver_bind && wait_for 60 device_ready && kmod_use
}

kernel_objects() {
	kmod_do load/each_object 2>/dev/null || refusal "$REPLY" 'traffic: | gave |in time' || return
	start_afresh_if_needed
}

user_objects() {
	local output

	output=$(hca-verbs life.each-object) || refusal "$output" '# made|gave up|no .*event' ||
		return
	start_afresh_if_needed
}

# sweep KIND WORKLOAD
sweep() {
	local n errors KIND=$1 REFUSED=0 OBJECTS

	OBJECTS=$(model objects) || return
	[[ $2 != load ]] || driver_unbind || return
	if [[ ${ALLOCATOR[$KIND]} ]]; then
		aim_at_driver || return
		! holds "${ALLOCATOR[$KIND]}/interval" 1 || { arm 1 && disarm "$2"; } || return
	fi
	for ((n = 1, REFUSED = 0; ; n++)); do
		arm $n && "$2" || fail "at point $n" || return
		has_struck || break
	done
	errors=$REFUSED
	disarm "$2" || return
	echo "points: $ADAPTER $1 $2 $((n - 1)), with $errors errors returned" | tee -a "$OUT/points"
	if [[ $2 == load ]]; then
		driver_bind && wait_for 60 device_ready && ((n > 3))
	elif [[ $1 == delay ]]; then
		# Only the making of an address handle may be unable to wait.
		((n > 1 && errors <= 1))
	elif [[ "$MODULE $1 $2" != "erdma page user_objects" ]]; then
		# That one takes pages only when a cache is empty, and may survive their lack.
		((n > 1 && errors))
	fi
}

# sweep_all KIND...: each kind over each workload, and a last look for leaks.
sweep_all() {
	local kind workload

	for kind; do
		for workload in ${WORKLOADS:-load kernel_objects user_objects}; do
			check "$kind at each point of ${workload/_/ }" sweep "$kind" "$workload" ||
				return
		done
	done
	check "the faults have left nothing" unloads_whole
}
