# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Runs the cases of the kernel test module.  A script loads it with
# "modprobe hca_test", since the lab builds only the modules that one names.

KMOD=/sys/kernel/debug/hca_test

# kmod_set PARAMETER VALUE
kmod_set() {
	printf %s "$2" >"/sys/module/hca_test/parameters/$1"
}

# kmod_use: test the current device.
kmod_use() {
	kmod_set device "$DEV" && kmod_set addr "$ADDR" && kmod_set addr6 "$ADDR6" &&
		kmod_set count 0 && kmod_set vector 0
}

# kmod_read FILE: run a case.  REPLY gets what follows the version line and the plan.
kmod_read() {
	REPLY=$(<"$KMOD/$1") && REPLY=${REPLY#*$'\n1..1\n'}
}

# kmod_passed: the case in REPLY has run, and passed.
kmod_passed() {
	[[ ${REPLY##*$'\n'} == "ok 1 "* && $REPLY != *" # SKIP "* ]]
}

# kmod_case SUITE/CASE: run it as the next case of the test.
kmod_case() {
	runs_here "$1" || return 0
	kmod_read "$1" || REPLY=
	[[ $REPLY != *$'\n'* ]] || echo "${REPLY%$'\n'*}"
	if kmod_passed; then
		judge_case "$1" passed
	elif [[ $REPLY == "ok 1 $1 # SKIP "* ]]; then
		judge_case "$1" skipped "${REPLY#* # SKIP }"
	else
		judge_case "$1" failed
	fi
}

# kmod_run PATTERN...: run the cases that match, such as 'rc/*'.
kmod_run() {
	local pattern file status=0

	for pattern; do
		for file in "$KMOD"/$pattern; do
			kmod_case "${file#"$KMOD"/}" || status=1
		done
	done
	return $status
}

# kmod_do SUITE/CASE...: run cases as steps of another, which prints the result.
# A step that is skipped fails.  The output of the last one is left in REPLY.
kmod_do() {
	local name

	for name; do
		kmod_read "$name" && kmod_passed || fail "$name: $REPLY" || return
	done
}

# kmod_can CAPABILITY
kmod_can() {
	[[ $(<"$KMOD/capabilities") == *"$1"* ]]
}

has_srq() {
	kmod_can srq || because "the device has no SRQs"
}
