# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What is particular to erdma's compat_mode: its verbs, packets, ports and parameters.
# It needs "lab run --compat-mode".
#
# For our drivers only.

# shellcheck source=tools/testing/guest/pair.sh
. "$TREE/tools/testing/guest/pair.sh"

is_compat_mode || fail "$SKIP_REASON" || exit

# can_bind PORT [COMMAND...]: a TCP server could have the port.  COMMAND enters a namespace.
can_bind() {
	# shellcheck disable=SC2016 # Perl's variables
	"${@:2}" perl -MSocket -e 'socket $s, PF_INET, SOCK_STREAM, 0;
		exit !bind $s, pack_sockaddr_in(shift, INADDR_ANY)' "$1"
}

# reserves FIRST [COMMAND...]: exactly the 16 ports from FIRST on.
reserves() {
	can_bind $(($1 - 1)) "${@:2}" && can_bind $(($1 + 16)) "${@:2}" &&
		! can_bind "$1" "${@:2}" && ! can_bind $(($1 + 15)) "${@:2}"
}

# streams_have FIRST-PORT CONGESTION
streams_have() {
	pingpong rc && equal "$(model get stream.reserved_port) $(model get stream.congestion)" "$*"
}

# modprobe puts the kernel's arguments first, so these parameters count.
reload() {
	{ [[ ! -d /sys/module/erdma ]] || driver_unload; } && dmesg -C && driver_load "$@"
}

takes_parameters() {
	reload reserve_ports_base=31000 default_cc=3 && reserves 31000 && can_bind 30608 &&
		streams_have 31000 3
}

ignores_wrong_congestion() {
	reload default_cc=5 && logged "default_cc=5 is ignored" &&
		streams_have 30608 "$(model get congestion)"
}

# refuses MESSAGE [PARAMETER...]: it also gives back the ports that it has taken.
refuses() {
	! reload "${@:2}" && logged "$1" && [[ ! -d /sys/module/erdma ]] && can_bind 30608
}

# with_server tcp|udp PORT COMMAND...
with_server() {
	local server status=0

	driver_unload || return
	# shellcheck disable=SC2016 # Perl's variables
	perl -MSocket -e '$type = shift eq "tcp" ? SOCK_STREAM : SOCK_DGRAM; socket $s, PF_INET, $type, 0;
		bind $s, pack_sockaddr_in(shift, INADDR_ANY); listen $s, 1; sleep' "$1" "$2" &
	server=$!
	wait_for 30 grep -q "$(printf ':%04X ' "$2")" "/proc/net/$1" && "${@:3}" || status=1
	kill $server
	wait $server 2>/dev/null
	driver_load && return $status
}

# The two orders differ for these addresses: 192.0.2.1 is the lower as a big-endian number.
between_two_addresses() {
	local first=$GID_INDEX status=0
	local -x GID_INDEX

	ip address add 198.51.100.0/32 dev "$NETDEV" && wait_for 30 find_gid 198.51.100.0 &&
		pair tcp "-g $first" "-g $GID_INDEX $ADDR" ibv_rc_pingpong -d "$DEV" -c -n 10 &&
		pair tcp "-g $GID_INDEX" "-g $first $ADDR" ibv_rc_pingpong -d "$DEV" -c -n 10 ||
		status=1
	ip address delete 198.51.100.0/32 dev "$NETDEV" && return $status
}

has_ipvlan() {
	modprobe -q ipvlan || because "this kernel has no ipvlan"
}

# The namespace gets its sockets when it is made, and loses them when it ends.
in_a_pod() {
	local status=0

	ip netns add pod &&
		ip link add link "$NETDEV" name pod0 netns pod type ipvlan &&
		ip -n pod -batch - <<<$'link set lo up\nlink set pod0 up\naddress add 192.0.2.77/24 dev pod0' &&
		wait_for 30 find_gid 192.0.2.77 && reserves 30608 ip netns exec pod &&
		nsenter --net=/run/netns/pod bash -c \
			". '$TREE/tools/testing/guest/lib.sh'; . '$TREE/tools/testing/guest/pair.sh'
			rping_pair 192.0.2.77 5 4096" || status=1
	ip netns delete pod && find_gid "$ADDR" && return $status
}

doctor_finds() {
	local report

	report=$("$TREE/tools/hca-doctor/hca-doctor" --json)
	[[ $(jq -c '[.problems[].id]' <<<"$report") == "$1" ]]
}

doctor_wants_ipv4() {
	local status=0

	doctor_finds '[]' && ip address delete "$ADDR/24" dev "$NETDEV" &&
		wait_for 60 doctor_finds '["no-ipv4"]' || status=1
	ip address replace "$ADDR/24" dev "$NETDEV" && wait_for 30 device_ready && return $status
}

subtest hca-verbs compat cm net.ipv6
check "QP 1 answers sound packets with sound ones, and drops the others" roce-mads "$ADDR"
check "the TCP ports are reserved" reserves 30608
check "streams have those ports, and the adapter's congestion control" \
	streams_have 30608 "$(model get congestion)"
check "either of two addresses can be the server's" between_two_addresses
check_if has_ipvlan "rdma_cm works on an ipvlan in another namespace" in_a_pod
check "hca-doctor asks for an IPv4 address" doctor_wants_ipv4
check "reserve_ports_base and default_cc take effect" takes_parameters
check "a wrong default_cc is logged and ignored" ignores_wrong_congestion
check "a wrong reserve_ports_base is refused" \
	refuses "reserve_ports_base must be from 1 to 65520" reserve_ports_base=65521
driver_load || exit
check "a TCP port that is in use is named" \
	with_server tcp 30615 refuses "cannot take TCP port 30615"
check "so is the UDP port" with_server udp 4791 refuses "cannot take UDP port 4791"
check "the device works afterwards" rping_pair "$ADDR" 5 4096
