# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What scripts can rely on in the command. It needs only "funcprof" and $DATA, so that it also
# runs on an older release. Each release adds what "interface" prints to data/released.txt.

# Each verb's flags, with whether they take a value.
flags() {
	local verb

	for verb in $(funcprof --help | sed -n 's/^  \([a-z]\+\)   *[A-Z].*/\1/p'); do
		funcprof "$verb" --usage | tr -d '\n' |
			grep -oE '\[--[a-z-]+(=|\[=)?|\[-[a-zA-Z] ' |
			sed "s/^\[/$verb flag /; s/ $/ VALUE/"
		funcprof "$verb" --usage | sed -n '1s/[^[]*\[-\([a-zA-Z?]*\)\].*/\1/p' | fold -w 1 |
			sed "s/^/$verb flag -/"
	done
}

# The views of a profile that has every section of version 1.
views() {
	printf '%s\n' report 'report --per-cpu' 'report --group-by module' 'report -H vfs_write' \
		graph 'graph --callers' 'graph vfs_write' locks 'locks -H' \
		irqs 'irqs --show '{per_cpu,histograms} \
		'irqsoff --show '{worst,summary,histogram,stacks} \
		'irqsoff --preempt --show worst' 'report --section '{slow_calls,lock_waits}
}

# numbered LABEL: the columns of the CSV on stdin, with their places.
numbered() {
	sed -n 1p | tr , '\n' | nl -w 1 -s ' ' | sed "s/^/$1 column /"
}

# keys LABEL: the way to each value of the JSON on stdin.
keys() {
	jq -r '[paths | map(strings) | join(".")] | unique[] | select(. != "")' | sed "s/^/$1 key /"
}

# shellcheck disable=SC2086
interface() {
	local view profile=$DATA/version-1-whole.data

	flags
	while read -r view; do
		funcprof $view -i "$profile" --format csv | numbered "$view"
		funcprof $view -i "$profile" --format json | keys "$view"
	done < <(views)
	funcprof diff --format csv "$profile" "$profile" | numbered diff
	funcprof diff --format json "$profile" "$profile" | keys diff
	funcprof export --format prometheus -i "$profile" | sed -n 's/^# TYPE/metric/p'
}
