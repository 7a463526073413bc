# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# A process of hca-verbs that stays while a script breaks the adapter.

export ROLE=$SCRATCH/role

# role_begin COMMAND...: returns once the process is in place, with its number in REPLY.
role_begin() {
	rm -f "$ROLE"
	"$@" >"$ROLE.log" &
	ROLE_PID=$!
	wait_for 60 role_has_spoken && [[ -s $ROLE ]] && read -r REPLY <"$ROLE" && return
	role_end
	return 1
}

role_has_spoken() {
	[[ -s $ROLE || ! -d /proc/$ROLE_PID ]]
}

# The process has gone, and its objects with it, when this returns.
role_end() {
	local pid=$ROLE_PID

	[[ $pid ]] || return 0
	ROLE_PID=
	rm -f "$ROLE"
	wait "$pid" || fail "$(<"$ROLE.log")"
}
