# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# Keeps two guests in step.  Host SERVER is the server, and the other the client.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

SERVER=1 MEETINGS=0 PAIR_PORT=7470

serving() {
	((HOST == SERVER))
}

peer_has_come() {
	(($(model get wire.signals) >= MEETINGS)) || ! pause 0.2
}

# meet: wait until the other host has come as far.  Nothing may skip a meeting.
meet() {
	((++MEETINGS))
	wait_for 900 model signal 2>/dev/null && wait_for 900 peer_has_come
}

# converse cm|tcp NETWORK COMMAND...: COMMAND is given -s or -c, and the address.
converse() {
	local listener status=0

	((PAIR_PORT++))
	if serving; then
		"${@:3}" -s "$2$SERVER" &
		listener=$!
		wait_for 60 listens_or_ended "$1" $listener
		meet
		wait $listener || status=$?
	else
		meet
		"${@:3}" -c "$2$SERVER" || status=$?
	fi
	meet
	return $status
}
