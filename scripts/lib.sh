# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the scripts share: where things are, and how to fail. Source it.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$TOP/build
CACHE=${FUNCPROF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/funcprof}

say() {
	printf '%s\n' "$*" >&2
}

die() {
	say "${0##*/}: $*"
	exit "${DIE_STATUS:-1}"
}

# Print the script's leading comment, which is its manual.
usage() {
	sed -n '3,/^$/s/^# \{0,1\}//p' "$0"
}

# choices PREFIX: the architectures or flavors that configs/ has.
choices() {
	local file

	for file in "$TOP/configs/$1"-*.config; do
		file=${file##*/"$1"-}
		printf '%s ' "${file%.config}"
	done
}

# select_kernel ARCH FLAVOR: set OUT, the kbuild folder, and the facts of ARCH.
select_kernel() {
	[ -f "$TOP/configs/arch-$1.config" ] ||
		die "unknown architecture '$1'; choose from: $(choices arch)"
	[ -f "$TOP/configs/flavor-$2.config" ] ||
		die "unknown flavor '$2'; choose from: $(choices flavor)"
	OUT=$BUILD/$1-$2
	case $1 in
	x86_64)
		KERNEL_ARCH=x86_64
		KERNEL_IMAGE=arch/x86/boot/bzImage
		# The older "pc" routes PCI interrupts in an ACPI loop that takes KASAN half a minute.
		QEMU_MACHINE=q35
		;;
	esac
}

# lock FILE: wait until no other script holds FILE; hold it until exit.
lock() {
	local fd

	mkdir -p "${1%/*}"
	exec {fd}>"$1"
	flock "$fd"
}
