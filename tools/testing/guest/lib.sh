# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# What every guest test can call.  Starting a process is slow on an emulated
# CPU, so these functions use the shell's builtins wherever they can.

exec {never}<> <(:)

# shellcheck source=tools/testing/harness/ktap.sh
. "$TREE/tools/testing/harness/ktap.sh"
# shellcheck source=tools/testing/guest/udev.sh
. "$TREE/tools/testing/guest/udev.sh"

# Conditions for check_if.
is_roce() { [[ $PROTO == roce ]] || because "this needs RoCE"; }
is_iwarp() { [[ $PROTO == iwarp ]] || because "this needs iWARP"; }
is_native_roce() { [[ $PROTO == roce && ! $COMPAT_MODE ]] || because "this needs a RoCE adapter"; }
is_compat_mode() { [[ $COMPAT_MODE ]] || because "this needs erdma's compat_mode"; }
is_erdma() { [[ $MODULE == erdma ]] || because "this is for erdma"; }
is_bnxt_re() { [[ $MODULE == bnxt_re ]] || because "this is for bnxt_re"; }
is_p4() { [[ $ADAPTER == bnxt-p4 ]] || because "this needs a P4 chip"; }
is_p7() { [[ $ADAPTER == bnxt-p7 ]] || because "this needs a P7 chip"; }
is_adapter() { [[ $PCI ]] || because "this is not for a soft device"; }
is_ours() { [[ $DRIVER == ours ]] || because "only our drivers promise this"; }
has_two_ports() { [[ $PCI2 ]] || because "this needs --ports 2"; }
has_two_cpus() { (($(nproc) > 1)) || because "this needs two CPUs"; }
has_udmabuf() { [[ -e /dev/udmabuf ]] || because "the kernel has no udmabuf"; }
has_binding() { [[ $BOUND ]] || because "there is no bus driver to unbind"; }

# equal GOT WANTED
equal() {
	[[ $1 == "$2" ]] || fail "got '$1', wanted '$2'"
}

# matches TEXT REGEX
matches() {
	[[ $1 =~ $2 ]] || fail "no match for '$2' in: $1"
}

# holds FILE TEXT: the first line of FILE is TEXT.
holds() {
	local line

	{ read -r line <"$1"; } 2>/dev/null && [[ $line == "$2" ]]
}

# logged TEXT: the kernel's log has it.
logged() {
	[[ $(dmesg) == *"$1"* ]]
}

# refused REGEX COMMAND...: it fails, and says why.
refused() {
	local output

	! output=$("${@:2}" 2>&1) || fail "${*:2} has succeeded: $output" || return
	matches "$output" "$1"
}

# mount_configfs: a distribution does this at boot.  Our bnxt_re has loaded its module.
mount_configfs() {
	mountpoint -q /sys/kernel/config || mount -t configfs configfs /sys/kernel/config
}

# pause SECONDS
pause() {
	read -rt "$1" -u "$never" || true
}

# wait_for SECONDS COMMAND...: repeat COMMAND until it passes.
wait_for() {
	local deadline=$((SECONDS + $1))

	until "${@:2}"; do
		((SECONDS <= deadline)) || fail "still false after $1 s: ${*:2}" || return
		pause 0.1
	done
}

# model WORD...: send the adapter's model one request, and print its answer.
model() {
	local line

	[[ $MODEL_FD ]] || fail "$ADAPTER has no model" || return
	echo "$*" >&"$MODEL_FD"
	while read -rt 60 -u "$MODEL_FD" line; do
		case $line in
		ok) return 0 ;;
		error\ * | error) fail "model $*: $line" || return ;;
		*) echo "$line" ;;
		esac
	done
	fail "model $*: no answer"
}

# model2 WORD...: the same for the model of the second function, with --ports 2.
model2() {
	[[ $PCI2 ]] || fail "$ADAPTER has no second port; boot with --ports 2" || return
	MODEL_FD=$((MODEL_FD + 1)) model "$@"
}

# model_offers OPTION: that option of the model is not 0.
model_offers() {
	(($(model get "$1")))
}

# find_device: set DEV to the RDMA device of NETDEV.
find_device() {
	local path

	for path in /sys/class/infiniband/*; do
		# In a bond, the device of the adapter's second port has the same default GID.
		[[ ! ${PCI2-} || $NETDEV == "$NETDEV2" || ! $path/device -ef /sys/bus/pci/devices/$PCI2 ]] || continue
		# Linux 6.1 ties no network device to an iWARP GID.
		if holds "$path/ports/1/gid_attrs/ndevs/0" "$NETDEV" ||
			[[ $PROTO == iwarp && $path/device -ef /sys/bus/pci/devices/$PCI ]]; then
			export DEV=${path##*/}
			return 0
		fi
	done
	return 1
}

# advertised NAME [INFO]: a number that ibv_devinfo shows.  INFO is its output, if known.
advertised() {
	local info=${2-$(ibv_devinfo -v -d "$DEV")}

	[[ $info =~ [[:space:]]$1:[[:space:]]+([0-9a-fx]+) ]] && echo $((BASH_REMATCH[1]))
}

# port_is STATE: ACTIVE or DOWN.
port_is() {
	local state

	read -r _ state <"/sys/class/infiniband/$DEV/ports/1/state" && [[ $state == "$1" ]]
}

# find_gid ADDRESS: set GID_INDEX to the RoCEv2 entry of an IPv4 address, or of
# an IPv6 address written in full.
find_gid() {
	local port=/sys/class/infiniband/$DEV/ports/1 gid=$1 index

	# shellcheck disable=SC2086 # one argument for each octet
	[[ $gid == *:* ]] ||
		printf -v gid '0000:0000:0000:0000:0000:ffff:%02x%02x:%02x%02x' ${1//./ }
	for index in {0..15}; do
		if holds "$port/gids/$index" "$gid" &&
			holds "$port/gid_attrs/types/$index" "RoCE v2"; then
			export GID_INDEX=$index
			return 0
		fi
	done
	return 1
}

# device_ready: the device exists and can make connections from ADDR.
device_ready() {
	find_device && port_is ACTIVE && { [[ $PROTO == iwarp ]] || find_gid "$ADDR"; } &&
		# The rename below must not undo one of udev's.
		udev_settle && find_device &&
		# sysfs shows a device before its clients have it.  A rename waits for them.
		rdma dev set "$DEV" name "$DEV" 2>/dev/null &&
		# Only then does udev hear of it, and may give it another name.
		udev_settle && find_device
}

# modaliases: what udev would load for the function and the devices under it.
modaliases() {
	sed -n 's/^MODALIAS=//p' "/sys/bus/pci/devices/$PCI"/{,*.rdma.*/}uevent 2>/dev/null
}

# find_both_netdevs: a bond changes the addresses of its ports, so go by their functions.
find_both_netdevs() {
	local path

	PCI2=${PCI%.*}.1
	for path in /sys/class/net/*; do
		[[ ! $path/device -ef /sys/bus/pci/devices/$PCI ]] || NETDEV=${path##*/}
		[[ ! $path/device -ef /sys/bus/pci/devices/$PCI2 ]] || NETDEV2=${path##*/}
	done
}

# use_adapter NAME: point the variables at one of the guest's adapters.
use_adapter() {
	local name path number=1

	for name in $ADAPTERS; do
		[[ $name == "$1" ]] && break
		((number++))
	done
	[[ $name == "$1" ]] || fail "this guest has no $1" || return
	export ADAPTER=$1 ADDR=192.0.2.${HOST:-$number} ADDR6=2001:db8::${HOST:-$number} PROTO=roce \
		PCI=0000:00:1$number.$FUNCTION MODEL_FD=$((7 + number)) NETDEV='' DEV='' GID_INDEX=0 MODULE
	export EXPECTED_FAILURES COMPAT_MODE='' PCI2='' NETDEV2=''
	EXPECTED_FAILURES=$(<"$OUT/$1.expected")
	[[ -z $SLOT ]] || PCI=0000:0$number:00.$FUNCTION
	case $1 in
	erdma-iwarp)
		MODULE=erdma PROTO=iwarp
		[[ $(</proc/cmdline) != *erdma.compat_mode=1* ]] || PROTO=roce COMPAT_MODE=1
		;;
	erdma-*) MODULE=erdma ;;
	bnxt-*) MODULE=bnxt_re ;;
	rxe) MODULE=rdma_rxe PCI='' MODEL_FD='' ;;
	siw) MODULE=siw PROTO=iwarp PCI='' MODEL_FD='' ;;
	esac
	for path in /sys/class/net/*; do
		[[ -e $path/device ]] && holds "$path/address" "02:00:00:00:00:0${HOST:-$number}" &&
			NETDEV=${path##*/}
	done
	((PORTS < 2)) || find_both_netdevs
	device_ready || true
}

# netdev_up: what a new or moved network device needs.
netdev_up() {
	use_adapter "$ADAPTER"
	[[ $NETDEV ]] || fail "no network device has the adapter's address" || return
	[[ -z $PCI2 ]] || ip link set "$NETDEV2" up || return
	ip -batch - <<-END
		link set $NETDEV up
		address replace $ADDR/24 dev $NETDEV
		address replace $ADDR6/64 dev $NETDEV
	END
}

# device_index: each registration of an RDMA device gets the next one.
device_index() {
	local line

	line=$(rdma dev show 2>/dev/null) && echo "${line%%:*}"
}

# device_is_not INDEX: there is a device, and it is another.
device_is_not() {
	local index

	index=$(device_index) && [[ $index && $index != "$1" ]]
}

# driver_load [PARAMETER...]: load the driver, and wait until the device works.
# shellcheck disable=SC2120
driver_load() {
	modprobe "$MODULE" "$@" || return
	[[ $PCI ]] || rdma link add "${ADAPTER}0" type "$ADAPTER" netdev "$NETDEV" || return
	wait_for 30 device_ready
}

driver_unload() {
	[[ $PCI ]] || rdma link delete "$DEV" || return
	rmmod "$MODULE"
}

driver_reload() {
	driver_unload && driver_load
}

# Sets BUS_DRIVER and BOUND.  On Linux 6.1 bnxt_re has no bus driver.
find_binding() {
	local path

	for path in "/sys/module/$MODULE"/drivers/*/{"$PCI",bnxt_en.rdma.*}; do
		[[ ! -e /sys/bus/pci/devices/$PCI2/${path##*/} || -z $PCI2 ]] || continue
		[[ ! -e $path ]] || export BUS_DRIVER=${path%/*} BOUND=${path##*/}
	done
}

driver_bind() {
	echo "$BOUND" >"$BUS_DRIVER/bind"
}

driver_unbind() {
	echo "$BOUND" >"$BUS_DRIVER/unbind"
}

# model_is_empty: the adapter holds no RDMA object.
model_is_empty() {
	local objects

	[[ $MODEL_FD ]] || return 0
	objects=$(model objects && { [[ -z $PCI2 ]] || model2 objects; }) && equal "$objects" ""
}

# has_old_bnxt_en: the adapter has a bnxt_en from before the auxiliary bus.
has_old_bnxt_en() {
	[[ $MODULE == bnxt_re ]] && grep -qw bnxt_ulp_probe /proc/kallsyms
}

# maps_no_more_than PAGES: for DMA, which the model can count only behind an IOMMU.
# The receive buffers of that old bnxt_en may straddle pages, so its own count
# can differ by one each time it opens its rings.
maps_no_more_than() {
	local pages

	pages=$(model get dma_pages) || return
	((pages <= $1)) || { ((pages == $1 + 1)) && has_old_bnxt_en; }
}

# stage NAME COMMAND...: run COMMAND between the marks that the runner looks for.
stage() {
	local status=0

	echo "lab:begin $1"
	[[ -z $ADAPTERS ]] || echo "<5>lab: $1" >/dev/kmsg
	("${@:2}") || status=$?
	echo "lab:end $status"
	return $status
}

power_off() {
	echo "lab:finished"
	exec busybox poweroff -f
}

# run_test SCRIPT: what "lab run -c" was given is no test, and prints what it likes.
run_test() {
	local name=${1##*/}

	if [[ $name == command.sh ]]; then
		stage command . "$1"
	else
		stage "${name%.sh}" ktap_run . "$1"
	fi
}
