# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests that list a profile which a guest has left in $WORK/data.

# in_guest RUN_QEMU_ARGUMENT...
in_guest() {
	local kernel=${KBUILD##*/}

	"$TOP/scripts/run-qemu" --arch "${kernel%%-*}" --flavor "${kernel#*-}" --timeout 600 \
		--out "$WORK" "$@" >&2
}

list() {
	funcprof list -i "${PROFILE:-$WORK/data}" -k "$KBUILD" -M "$KBUILD/boot/modules" "$@"
}

# calls WANTED TEXT: the hits and the time of the line that holds TEXT.
calls() {
	list --format json "$1" |
		jq -r --arg text "$2" '.lines[] | select(.text | contains($text)) | "\(.hits) \(.total_ns)"'
}

hits() {
	list "$1" | sed -n 's/^# .*: hits \([0-9]*\),.*/\1/p' | xargs
}
