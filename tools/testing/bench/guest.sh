# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The guest's half of the benchmark.  It prints lines of "figure NAME VALUE" for
# each part named in PARTS.

# shellcheck source=tools/testing/guest/kmod.sh
. "$TREE/tools/testing/guest/kmod.sh"
# shellcheck source=tools/testing/guest/nvmeof.sh
. "$TREE/tools/testing/guest/nvmeof.sh"
modprobe hca_test && kmod_use || exit

COUNTERS=(doorbells register_reads commands interrupts)
declare -A before

count_from_here() {
	local counter

	for counter in "${COUNTERS[@]}"; do
		before[$counter]=$(model get "$counter") || return
	done
}

# counted NAME TIMES COUNTER...: the model's counts, for one of TIMES.
counted() {
	local counter now

	for counter in "${@:3}"; do
		now=$(model get "$counter") || return
		echo "figure $1.$counter $((now - before[$counter]))/$2"
	done
}

# figure_of KIND: set VALUE to a figure in the output of the last step.
figure_of() {
	[[ $REPLY =~ figure\ $1\ ([0-9]+) ]] && VALUE=${BASH_REMATCH[1]}
}

calls() {
	local step

	kmod_run call/{table,more,interrupt} && kmod_do step/open || return
	for step in recv_chain send_chain; do
		count_from_here && kmod_do step/$step &&
			counted $step 1 doorbells register_reads || return
	done
	kmod_do step/close
}

lines() {
	kmod_run call/{table,more} cpus/{post_here_poll_there,apart}
}

# median NUMBER...: print the middle one of an odd count of numbers.
median() {
	printf '%s\n' "$@" | sort -n | sed -n "$(($# / 2 + 1))p"
}

# transfer read|write KIB: measure I/Os of that size.  Each figure is the median
# of several series, so that a series with an unrelated event does not count.
transfer() {
	local name=io.$1_$2k kind measured issued now
	local -A samples

	kmod_set count $(($2 * 1024)) || return
	for _ in {1..3}; do
		count_from_here && kmod_do "io/$1" || return
		for kind in instructions notifications; do
			figure_of $kind || return
			samples[$kind]+=" $VALUE"
		done
		figure_of measured && measured=$VALUE &&
			figure_of issued && issued=$VALUE || return
		for kind in doorbells interrupts register_reads; do
			now=$(model get $kind) || return
			samples[$kind]+=" $((now - before[$kind]))"
		done
	done
	echo "# samples${samples[instructions]}"
	# shellcheck disable=SC2086 # one argument for each sample
	for kind in instructions notifications; do
		echo "figure $name.$kind $(median ${samples[$kind]})/$measured"
	done
	# shellcheck disable=SC2086
	for kind in doorbells interrupts register_reads; do
		echo "figure $name.$kind $(median ${samples[$kind]})/$issued"
	done
}

io() {
	local size

	nvme_serve 32M && nvme_connect --nr-io-queues=1 && kmod_set disk "$DISK" || return
	for size in 4 128; do
		transfer write $size && transfer read $size || return
	done
	kmod_set disk none && kmod_set count 0 && nvme_stop
}

# under_load NAME read|write: measure I/Os at depth 32, as the median of several series.
# The events are the doorbells, the adapter's interrupts and the timer's together.
under_load() {
	local kind issued events now
	local -A samples

	for _ in {1..5}; do
		count_from_here && kmod_do "depth/$2" && figure_of issued && issued=$VALUE || return
		for kind in instructions all_instructions timer_interrupts; do
			figure_of $kind || return
			samples[$kind]+=" $VALUE"
		done
		events=$VALUE
		for kind in doorbells interrupts; do
			now=$(model get $kind) || return
			samples[$kind]+=" $((now - before[$kind]))"
			events=$((events + now - before[$kind]))
		done
		samples[events]+=" $events"
	done
	for kind in "${!samples[@]}"; do
		echo "# samples${samples[$kind]}"
		# shellcheck disable=SC2086 # one argument for each sample
		echo "figure $1.$2.$kind $(median ${samples[$kind]})/$issued"
	done
}

# Prints where the code of the driver's modules lies, as START,END for each.  The last
# function of a module is its exit function or the like, which no I/O calls.
driver_code() {
	local name functions ranges=()

	for name in "$MODULE" libhca; do
		[[ -d /sys/module/$name ]] || continue
		mapfile -t functions < <(grep -i " t .*\[$name\]" /proc/kallsyms | sort)
		ranges+=("0x${functions[0]%% *}" "0x${functions[-1]%% *}")
	done
	local IFS=,
	echo "${ranges[*]}"
}

# loaded NAME
loaded() {
	kmod_set code "$(driver_code)" || return
	nvme_serve 32M && nvme_connect --nr-io-queues=1 && kmod_set disk "$DISK" || return
	under_load "$1" read && under_load "$1" write || return
	kmod_set disk none && nvme_stop
}

load() {
	loaded load
}

# ib_core moderates only the CQs that it makes after it was told to, and it keeps those
# of its pool for as long as the device.
moderated_load() {
	driver_reload && kmod_use || return
	rdma dev set "$DEV" adaptive-moderation on && loaded moderated
}

# Empty slabs would hide what the next objects take.
shrink_slabs() {
	local cache

	for cache in /sys/kernel/slab/*; do
		[[ -L $cache ]] || echo 1 >"$cache/shrink"
	done
}

# The cost of a page depends on how many free ones the CPU keeps at hand, which
# the kernel adapts over time, and on how scattered the others are.
reset_page_allocator() {
	echo 1000000 >/proc/sys/vm/percpu_pagelist_high_fraction &&
		shrink_slabs && echo 1 >/proc/sys/vm/compact_memory
}

# batch NAME STEP
batch() {
	count_from_here && kmod_do "cost/$2" && figure_of instructions || return
	echo "figure $1.instructions $VALUE"
	[[ $REPLY =~ samples[\ 0-9]* ]] && echo "# ${BASH_REMATCH[0]}"
	figure_of batch && counted "$1" "$VALUE" commands
}

# objects_at PREFIX
objects_at() {
	local kind

	for kind in qp cq mr; do
		reset_page_allocator && batch "$1create_$kind" create_$kind || return
		[[ $kind != qp ]] || batch "$1connect_qp" connect_qp || return
		batch "$1destroy_$kind" destroy || return
		shrink_slabs && kmod_do cost/weigh_$kind && figure_of bytes || return
		echo "figure $1memory.$kind $VALUE"
	done
	echo 0 >/proc/sys/vm/percpu_pagelist_high_fraction
}

objects() {
	kmod_do cost/populate && objects_at "" && kmod_do step/close
}

# The objects stay until the guest is switched off, so this part comes last.
growth() {
	local live

	for live in 1000 10000; do
		kmod_set count $live && kmod_do cost/populate && objects_at "$live." || return
	done
}

# register PAGES
register() {
	count_from_here && REPLY=$(hca-bench-mr "$1") && figure_of instructions || return
	echo "figure register_$1.instructions $VALUE"
}

user_memory() {
	echo 512 >/proc/sys/vm/nr_hugepages && register huge &&
		echo 0 >/proc/sys/vm/nr_hugepages && register small
}

# free_bytes VARIABLE: free pages, and the free objects in slabs, since which
# slabs a few objects keep alive is chance.
free_bytes() {
	local -n total=$1
	local caches line used all size

	pause 1
	read -r total <"$KMOD/free_bytes"
	shrink_slabs
	mapfile -s 2 caches </proc/slabinfo
	read -r total <"$KMOD/free_bytes"
	for line in "${caches[@]}"; do
		# shellcheck disable=SC2086 # split into its columns
		set -- $line
		used=$2 all=$3 size=$4
		((total += (all - used) * size))
	done
}

# What unbinding gives back, with no process started in between.
device() {
	local driver=(/sys/module/"$MODULE"/drivers/*) link bound unbound sizes=()

	for link in "${driver[0]}"/*; do
		[[ -e $link/driver ]] && break
	done
	for _ in {1..11}; do
		free_bytes bound
		echo "${link##*/}" >"${driver[0]}/unbind" || return
		free_bytes unbound
		sizes+=($((unbound - bound)))
		echo "${link##*/}" >"${driver[0]}/bind" && wait_for 30 device_ready || return
	done
	echo "# samples ${sizes[*]}"
	echo "figure memory.device $(median "${sizes[@]}")"
	kmod_use
}

for part in $PARTS; do
	check "$part" "$part"
done
