# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What scripts can rely on in tracefs. It stands alone, so that it also runs on an older
# release. Each release adds what "interface" prints there, on the debug flavor, to released.txt.

# describe FILE: its name and mode, then its keys or the places of its columns.
# A column "cpu" that ends a table stays last when others are added.
describe() {
	echo "$1 mode $(busybox stat -c %a "$1")"
	case $1 in
	*/status) sed -n "s|^\([a-z0-9_]*\):.*|$1 key \1|p" "$1" ;;
	*/format) sed -n "s|.*field:.* \([a-z0-9_]*\)[][0-9]*;.offset.*|$1 field \1|p" "$1" ;;
	*/folded | */limits | */types) ;;
	*)
		head -n 1 "$1" 2>/dev/null | awk -v file="$1" 'NF > 2 && !/[:,]/ {
			for (i = 1; i <= NF; i++)
				print file, "column", i == NF && $i == "cpu" ? "last" : i, $i
		}'
		;;
	esac
}

# Some keys and columns show only after a run.
interface() {
	local file switches

	cd /sys/kernel/tracing || exit 1
	switches="function_profile_enabled $(echo funcprof/*/enable)"
	echo vfs_read >set_ftrace_filter
	echo paths >funcprof/mode
	for file in $switches; do
		echo 1 >"$file"
	done
	sleep 1
	for file in $switches; do
		echo 0 >"$file"
	done
	for file in $(find funcprof function_profile_enabled trace_stat/function0 -type f | sort) \
		events/funcprof/*/format; do
		describe "$file"
	done
}
