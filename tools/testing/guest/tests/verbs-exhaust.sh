# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Run out of QPs, CQs and MRs, on an adapter that is set to have few of them.

# shellcheck disable=SC2034 # reload_with reads them by name
declare -A few=([qp_blocks]=1) usual=()
[[ $MODULE == erdma ]] || few=([max_qp]=200 [max_cq]=200 [max_mr]=200)

# reload_with ARRAY-OF-SETTINGS
reload_with() {
	local -n settings=$1

	driver_unload || return
	for key in "${!settings[@]}"; do
		model set "$key" "${settings[$key]}" || return
	done
	driver_load
}

for key in "${!few[@]}"; do
	# shellcheck disable=SC2034
	usual[$key]=$(model get "$key")
done
reload_with few && subtest hca-verbs exhaust
status=$?
reload_with usual && ((!status))
