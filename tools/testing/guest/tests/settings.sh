# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# bnxt_re's settings in configfs, hca-settings, and the rule by which udev runs it.
# The test "lockdown" has the boot, and tools/testing/packaging/settings the file's format.
#
# For our drivers only.

# shellcheck source=tools/testing/guest/lasting.sh
. "$TREE/tools/testing/guest/lasting.sh"

conf=/etc/hca-settings.conf
program=/usr/lib/udev/hca-settings
sample=$TREE/tools/testing/guest/hca-settings.conf

has_udev() { [[ $UDEV ]] || because "this needs udev"; }
is_virtual_function() { model_offers vf || because "this needs a virtual function"; }
lacks_coalescing() { ! model_offers coalescing || because "the adapter coalesces completions"; }

write_conf() {
	printf '%s\n' 'version = 1' "$@" >$conf
}

mounts_configfs() {
	! mountpoint -q /sys/kernel/config || umount /sys/kernel/config || return
	$program show >/dev/null && [[ -d $CONFIGFS ]]
}

# Under systemd, udev's programs may not mount.
waits_for_configfs() {
	local waiter

	write_conf '[all]' 'cc_config/rtt = 77' && umount /sys/kernel/config || return
	setpriv --bounding-set=-sys_admin $program apply 2>"$SCRATCH/waiter" &
	waiter=$!
	wait_for 30 grep -q 'waiting for configfs' "$SCRATCH/waiter" &&
		mount_configfs && wait $waiter &&
		congestion_is rtt round_trip 77
}

has_names_of_debugfs() {
	local group

	for group in "$DEBUGFS"/c[cq]_*; do
		equal "$(ls "$CONFIGFS/${group##*/}")" "$(ls "$group")" || return
	done
}

# hca-settings names the range of each setting when it refuses a value.
agrees_on_ranges() {
	local path line count=0 settings=()

	for path in "$DEBUGFS"/c[cq]_*/*; do
		[[ $path == */tx_queue ]] || settings+=("${path#"$DEBUGFS/"} = x")
	done
	write_conf '[all]' "${settings[@]}" || return
	while read -r line; do
		[[ $line =~ ([^ ]+)\ takes\ a\ number\ from\ ([0-9]+)\ to\ ([0-9]+) ]] || continue
		set -- "${BASH_REMATCH[@]:1}"
		configure "$1" "$2" && configure "$1" "$3" &&
			! configure "$1" $(($2 - 1)) 2>/dev/null && ! configure "$1" $(($3 + 1)) 2>/dev/null &&
			holds "$CONFIGFS/$1" "$3" || fail "the driver differs: $line" || return
		((++count))
	done < <($program check 2>&1)
	equal $count ${#settings[@]}
}

refuses_nonsense() {
	configure cc_config/tos_dscp 5 && refused Invalid configure cc_config/tos_dscp 7x &&
		refused denied configure cc_config/tx_queue 1 && congestion_is tos_dscp dscp 5 &&
		refused 'not permitted' mkdir "$CONFIGFS/more" && refused 'not permitted' rmdir "$CONFIGFS"
}

applies_by_hand() {
	cp "$sample" $conf && matches "$($program apply 2>&1)" 'no device at 0000:41:00.1' &&
		sample_applies
}

shown_is_accepted() {
	$program show >$conf && grep -q tos_dscp $conf && equal "$($program apply 2>&1)" ''
}

shown_can_be_applied() {
	$program show >$conf && sample_returns_after $program apply "${PCI#0000:}"
}

turns_congestion_control_off() {
	configure cc_config/enable_cc 0 2>/dev/null
}

# udev may write before the driver has turned congestion control and ECN on.  A slow firmware
# makes time for that, and ECN shows whether the driver has come so far.
early_setting_stays() {
	local status=0

	rm $conf && driver_unload && model fault slow 400 || return
	modprobe bnxt_re && wait_for 60 turns_congestion_control_off &&
		equal "$(model get cc.ecn)" 0 || status=1
	model fault clear && ((!status)) && wait_for 30 device_ready &&
		wait_for 10 holds "$CONFIGFS/cc_config/tos_ecn" 1 && congestion_is enable_cc enable 0
}

has_congestion_defaults() { ! is_p4 || because "congestion control starts off on P4"; }

bad_line_changes_nothing() {
	write_conf '[all]' 'cc_config/rtt = 99' 'cc_config/tos_dscp = 64' &&
		configure cc_config/rtt 11 && refused "$conf:4: .*0 to 63" $program apply &&
		congestion_is rtt round_trip 11
}

bad_line_reaches_syslog() {
	local daemon status=0

	busybox syslogd -n -O "$SCRATCH/syslog" &
	daemon=$!
	wait_for 10 test -S /dev/log && udevadm trigger --action=add --subsystem-match=infiniband &&
		wait_for 30 grep -qs "daemon.err hca-settings: $conf:4: " "$SCRATCH/syslog" &&
		udev_settle && congestion_is rtt round_trip 11 || status=1
	kill $daemon && rm -f /dev/log && return $status
}

# goes_without NAME OTHER-NAME: the function cannot take the first.
goes_without() {
	write_conf '[all]' "$1 = 1" "$2 = 9" &&
		matches "$($program apply 2>&1 && echo passed)" "goes without: [^ ]*$1.*passed" &&
		refused 'not supported' configure "$1" 1 || return
	write_conf "[$PCI]" "$1 = 1" && refused "$conf:3: cannot set $1 .*not supported" $program apply
}

goes_without_coalescing() {
	goes_without cq_coal_cfg/enable cc_config/rtt && congestion_is rtt round_trip 9
}

open_file_outlasts_recovery() {
	rm -f $conf && configure cc_config/rtt 21 || return
	{
		recover && congestion_is rtt round_trip 21 && echo 22 >&3 &&
			congestion_is rtt round_trip 22
	} 3>"$CONFIGFS/cc_config/rtt"
}

writes_through_recovery() {
	local writer status=0

	touch "$SCRATCH/writing" || return
	while [[ -e $SCRATCH/writing ]]; do
		configure cc_config/rtt 23
		pause 0.02
	done 2>/dev/null &
	writer=$!
	recover || status=1
	rm "$SCRATCH/writing" && wait $writer && ((!status)) && congestion_is rtt round_trip 23
}

open_file_fails_after_unbind() {
	{
		driver_unbind && [[ ! -e $CONFIGFS ]] && refused 'No such file' cat <&3 &&
			driver_bind && wait_for 30 device_ready && refused 'No such file' cat <&3
	} 3<"$CONFIGFS/cc_config/rtt" && read -r <"$CONFIGFS/cc_config/rtt"
}

# An open file keeps the module, and an open directory does not.
unloads_under_users() {
	refused 'in use' rmmod bnxt_re 3<"$CONFIGFS/cc_config/rtt" || return
	{
		driver_unload && [[ ! -e ${CONFIGFS%/*} ]] && refused 'No such file' cat /dev/fd/3/rtt
	} 3<"$CONFIGFS/cc_config" && driver_load
}

# Later tests get the defaults: the firmware forgets at a reset, and the driver at a reload.
forget_settings() {
	rm -f $conf && driver_reload && recover && congestion_is rtt round_trip 0
}

cp "$TREE/tools/hca-settings/hca-settings" $program || exit
find_binding

check "hca-settings mounts configfs" mounts_configfs || exit
check "configfs has the names of debugfs" has_names_of_debugfs
check_if is_virtual_function "a virtual function goes without congestion settings" \
	goes_without cc_config/enable_cc cq_coal_cfg/normal_maxbuf
check_if is_virtual_function "it accepts the values that it has" shown_is_accepted
if is_physical_function; then
	check "hca-settings waits for configfs if it may not mount it" waits_for_configfs
	check "the driver and hca-settings agree on each range" agrees_on_ranges
	check "configfs refuses nonsense" refuses_nonsense
	check "the file can be applied by hand" applies_by_hand
	check_if has_udev "udev applies it after a reload" sample_returns_after driver_reload
	check_if has_udev "udev applies it after a recovery" sample_returns_after recover
	check "what hca-settings shows can be applied" shown_can_be_applied
	check_if has_congestion_defaults "the defaults do not overwrite a setting" early_setting_stays
	check "a bad line is named, and nothing changes" bad_line_changes_nothing
	check_if has_udev "udev's message about it is in the system's log" bad_line_reaches_syslog
	check_if lacks_coalescing "firmware without coalescing gets the rest" goes_without_coalescing
	check "a setting and an open file outlast a recovery" open_file_outlasts_recovery
	check "a writer goes on through a recovery" writes_through_recovery
fi
rm -f $conf
check_if has_binding "an open file fails after an unbind" open_file_fails_after_unbind
check "the module unloads once its files are closed" unloads_under_users
check "without the file, the defaults return" forget_settings
