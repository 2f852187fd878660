#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What held the boot up, beside what initcall_debug says. It must be the first test after one.
# guests: default:--icount,--append=funcprof=count,--append=initcall_debug,--append=log_buf_len=1M
# guests: default:--icount,--append=funcprof=count,--append=funcprof_boot_test
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

# These are read before run_tests puts the settings back.
BOOT=$(mktemp -d)
cat "$TRACING/funcprof/boot" >"$BOOT/steps"
! command -v funcprof >/dev/null || funcprof record --snapshot -o "$BOOT/saved" 2>/dev/null

steps() {
	table "$BOOT/steps" "$@"
}

need_parameter() {
	[ "${CMDLINE#*"$1"}" != "$CMDLINE" ] || skip "needs $1 on the kernel's command line"
}

# The name of each initcall and the device of each probe that the log has, and its microseconds.
logged() {
	dmesg | sed -n 's/.* initcall \([^+]*\)+.* after \([0-9]*\) usecs/\1 \2/p
		s/.* probe of \([^ ]*\) .*returned .* after \([0-9]*\) usecs/\1 \2/p'
}

test_each_step_is_as_long_as_initcall_debug_says() {
	local hz counted=1

	need_parameter initcall_debug
	hz=$(zcat /proc/config.gz | sed -n 's/^CONFIG_HZ=//p')
	logged >"$TMP/logged"
	equal "probes" "$(steps device kind=probe | wc -l)" \
		"$(dmesg | grep -c ' probe of .* usecs')"
	# Its clock moves in whole ticks at first, and on QEMU's x86 then counts each tick twice.
	[ "$MACHINE" != x86_64 ] || counted=2
	# It times each step from outside our hooks, and so takes in our looking up a name.
	awk -v exact="$(steps start_ns name=clocksource_done_booting)" -v tick=$((1000000 / hz)) \
		-v counted=$counted '
		NR == FNR { logged[$1] += $2; lines[$1]++; next }
		FNR > 1 {
			name = $6 == "probe" ? $8 : $7
			ours[name] += $2 / 1000
			slack[name] += $3 <= exact ? tick : 60 + $2 / 100000
			if ($3 <= exact)
				early[name] = 1
		}
		END {
			for (name in ours) {
				least = logged[name] / (early[name] ? counted : 1) - slack[name]
				verdict = ours[name] < least ? "shorter" : "right"
				if (!lines[name] || ours[name] > logged[name] + slack[name])
					verdict = "wrong"
				print verdict, name
			}
		}' "$TMP/logged" "$BOOT/steps" >"$TMP/verdicts"
	# The log also has the initcalls of consoles and of modules, which are not the boot's.
	at_least "steps" "$(grep -c '^right\|^shorter' "$TMP/verdicts")" \
		$(($(cut -d' ' -f1 "$TMP/logged" | sort -u | wc -l) - 5))
	at_least "steps in the log" "$(wc -l <"$TMP/logged")" 100
	equal "steps that are longer, or not in the log" "$(grep ^wrong "$TMP/verdicts")" ""
	# A tick can come between its reading of the clock and ours, and give the CPU away.
	between "steps that are shorter" "$(grep -c ^shorter "$TMP/verdicts")" 0 6
}

test_the_parts_add_up_to_the_time_of_the_initcalls() {
	local last

	need_parameter funcprof=
	equal "the order" "$(steps held_ns)" "$(steps held_ns | sort -rn)"
	equal "steps that held it up for longer than they ran" \
		"$(awk 'NR > 1 && $1 > $2' "$BOOT/steps")" ""
	last=$(steps start_ns kind=initcall | sort -n | tail -n 1)
	near "what the steps before the last held it up for" \
		"$(awk -v last="$last" 'NR > 1 && $3 < last { print $1 }' "$BOOT/steps" | sum)" \
		"$(awk -v last="$last" '$6 == "initcall" && $3 < last { print $2 }' "$BOOT/steps" |
			sum)" 2
	contains "a probe's device" "$(steps device name=virtio-pci)" '^0000:00:'
}

test_a_probe_in_another_task_counts_only_while_init_waits_for_it() {
	need_parameter funcprof_boot_test
	near "the one beside init" "$(steps duration_ns device=fpb_sleeper.0)" 20000000 2
	equal "what it held the boot up for" "$(steps held_ns device=fpb_sleeper.0)" 0
	near "the one that init waited for" "$(steps held_ns device=fpb_sleeper.1)" 30000000 2
	near "their initcall's time" "$(steps duration_ns name=fpb_initcall)" 70000000 3
	near "its own part" "$(steps held_ns name=fpb_initcall)" 40000000 3
}

test_a_step_that_finds_the_tsc_unstable_keeps_its_length() {
	need_parameter funcprof_boot_test
	near "its time" "$(steps duration_ns name=fpb_distrust_tsc)" 40000000 5
}

test_the_report_ranks_them_and_a_later_profile_has_none() {
	need_parameter funcprof=
	need_command
	contains "the report" "$(funcprof report -i "$BOOT/saved" --top 1 | tail -n 1)" \
		" $(steps name | head -n 1) "
	only vfs_read
	start
	equal "rows" "$(table funcprof/boot name)" ""
}

run_tests
