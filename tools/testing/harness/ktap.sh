# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The case runner for shell tests, on the host and in a guest.  It prints KTAP.
#
# KTAP_INDENT is set while a test runs.  A runner that finds it set is inside
# another test, and indents its own output by two more spaces, as a subtest.

# fail TEXT: explain in diagnostic lines, and return an error.
fail() {
	local text=$*

	echo "# ${text//$'\n'/$'\n'# }" >&2
	return 1
}

# ktap_begin: start a test.  The counts are in a file, so that subshells share them.
ktap_begin() {
	export KTAP_INDENT=${KTAP_INDENT+$KTAP_INDENT  }
	KTAP_COUNTS=$(mktemp) || return
	echo 0 0 >"$KTAP_COUNTS"
	echo "${KTAP_INDENT}KTAP version 1"
}

# ktap_end: print the plan, and return an error if a case has failed.
ktap_end() {
	local cases failures

	read -r cases failures <"$KTAP_COUNTS"
	rm "$KTAP_COUNTS"
	echo "${KTAP_INDENT}1..$cases"
	((failures == 0))
}

# ktap_run COMMAND...: run COMMAND in a subshell, as a whole test.
ktap_run() (
	ktap_begin || exit
	("$@")
	status=$?
	ktap_end && exit $status
)

# ktap_result ok|"not ok" TEXT: print the next result.  At a prompt it has no number.
ktap_result() {
	local cases='' failures

	if [[ ${KTAP_COUNTS-} ]]; then
		read -r cases failures <"$KTAP_COUNTS"
		((++cases))
		[[ $1 == ok ]] || ((++failures))
		echo "$cases $failures" >"$KTAP_COUNTS"
	fi
	echo "${KTAP_INDENT-}$1 ${cases:+$cases }$2"
	[[ $1 == ok ]]
}

# check NAME COMMAND...: one case, which passes if COMMAND does.
check() {
	if "${@:2}"; then
		ktap_result ok "$1"
	else
		ktap_result "not ok" "$1"
	fi
}

# subtest COMMAND...: run a program that prints KTAP.  Its cases are what counts.
subtest() {
	check "$*" "$@"
}

# collect PID FILE: wait for a program in the background, and print its output.
collect() {
	local status=0

	wait "$1" || status=$?
	cat "$2" && return $status
}

# passes COMMAND...: run a program that prints KTAP as one step of a case.
# All of its own cases must run and pass.
passes() {
	local output

	output=$("$@") && [[ $output != *" # "@(SKIP|XFAIL)* ]] && return
	fail "$output"
}

# skip NAME REASON: one case that does not apply.
skip() {
	ktap_result ok "$1 # SKIP $2"
}

# because REASON: a condition of check_if ends with this when it is false.
because() {
	SKIP_REASON=$1
	return 1
}

# check_if CONDITIONS NAME COMMAND...: CONDITIONS names functions.  The case is
# skipped unless all of them are true.
check_if() {
	local condition SKIP_REASON=''

	for condition in $1; do
		"$condition" && continue
		# A misspelt condition gives no reason, and must not hide its case.
		if [[ $SKIP_REASON ]]; then
			skip "$2" "$SKIP_REASON"
		else
			ktap_result "not ok" "$2"
		fi
		return
	done
	check "${@:2}"
}

# The rest serves cases that exceptions/cases.csv can list.  The lab puts the rows
# for the driver under test in EXPECTED_FAILURES, as lines of "CASE SYMPTOM REASON".
# A case with the symptom "fails" runs, and has to fail.  One with "harms" is skipped,
# and the lab boots again with ONLY_CASE set to it.  "unknown" means that its outcome
# cannot be predicted here, and the case is skipped.

# is_listed CASE: this sets LISTED_SYMPTOM and LISTED_REASON.
is_listed() {
	local row=$'\n'"$1 ([a-z]+) ([^"$'\n'"]*)"

	[[ $'\n'${EXPECTED_FAILURES-} =~ $row ]] || return
	LISTED_SYMPTOM=${BASH_REMATCH[1]} LISTED_REASON=${BASH_REMATCH[2]}
}

# runs_here CASE: false if the case is kept from this boot, which is then reported.
runs_here() {
	if [[ ${ONLY_CASE-} ]]; then
		[[ $1 == "$ONLY_CASE" ]]
	elif is_listed "$1" && [[ $LISTED_SYMPTOM != fails ]]; then
		skip "$1" "$LISTED_REASON"
		return 1
	fi
}

# judge_case CASE passed|failed|skipped [REASON]: a listed case has to fail.
judge_case() {
	if ! is_listed "$1"; then
		case $2 in
		passed) ktap_result ok "$1" ;;
		skipped) skip "$1" "$3" ;;
		*) ktap_result "not ok" "$1" ;;
		esac
	elif [[ $2 == failed ]]; then
		ktap_result ok "$1 # XFAIL $LISTED_REASON"
	else
		echo "# $2, but exceptions/cases.csv expects a failure: $LISTED_REASON"
		ktap_result "not ok" "$1"
	fi
}
