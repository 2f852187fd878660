# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The two sums that must always hold. Source it after lib.sh.

# accounted_for FUNCTION: its calls by the profile, if nothing else is profiled. An
# untimed call is also in a loss counter, except in the modes that mean to leave calls so.
accounted_for() {
	local untimed=0

	case $(status mode) in
	time | paths) untimed=$(field "$1" untimed) ;;
	esac
	{
		field "$1" hits
		echo "-${untimed:-0}"
		status 'lost_[a-z_]*'
		echo "-$(status lost_paths)"
	} | sum
}

# Print "NAME VALUE" for each total of the running profile.
totals() {
	awk 'FNR == 1 { for (i = 1; i <= NF; i++) column[i] = $i }
	/^(lost_.*|clamped|duration_ns):/ { print $1, $2 }
	FNR > 1 && FILENAME ~ /functions$/ {
		for (i = 4; i <= NF; i++)
			if (column[i] ~ /^(hits|untimed|(total|self|sleep|irq|runq|sum|max)_ns)$/)
				print $1 "/" $2 "/" $3 "/" column[i], $i
	}' "$TRACING/funcprof/functions" "$TRACING/funcprof/status"
}

totals_to() {
	totals >"$1"
}

# no_total_fell FILE: since the last call with this FILE, which holds the totals.
no_total_fell() {
	totals_to "$1.new"
	none_fell "$1"
}

# none_fell FILE: from FILE to FILE.new, which then takes its place.
none_fell() {
	[ ! -f "$1" ] || awk 'FILENAME ~ /new$/ { now[$1] = $2; next }
		now[$1] + 0 < $2 + 0 { print $1, "fell from", $2, "to", now[$1]; fell = 1 }
		END { exit fell }' "$1.new" "$1" || fail "a total fell"
	mv "$1.new" "$1"
}
