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
	select_arch "$1"
	[ -f "$TOP/configs/flavor-$2.config" ] ||
		die "unknown flavor '$2'; choose from: $(choices flavor)"
	OUT=$BUILD/$1-$2
}

# select_arch ARCH: set its facts. PROGRAMS is where programs for it are built.
select_arch() {
	case $1 in
	x86_64)
		KERNEL_ARCH=x86_64 KERNEL_IMAGE=arch/x86/boot/bzImage TRIPLET=''
		DEBIAN_ARCH=amd64
		;;
	arm64)
		KERNEL_ARCH=arm64 KERNEL_IMAGE=arch/arm64/boot/Image TRIPLET=aarch64-linux-gnu
		DEBIAN_ARCH=arm64
		;;
	mipsel)
		KERNEL_ARCH=mips KERNEL_IMAGE=vmlinux TRIPLET=mipsel-linux-gnu
		DEBIAN_ARCH=mipsel
		;;
	*) die "unknown architecture '$1'; choose from: $(choices arch)" ;;
	esac
	PROGRAMS=$BUILD${TRIPLET:+/$1}
	export CROSS_COMPILE=${TRIPLET:+$TRIPLET-}
}

# The unpatched flavor to compare FLAVOR with.
stock_flavor() {
	[ -f "$TOP/configs/flavor-$1-stock.config" ] && echo "$1-stock" || echo stock
}

# Let ccache stand in for the compiler by name, so that a plain "make M=" sees the same one.
use_ccache() {
	# Depend mode spares a first build from preprocessing every file twice.
	[ ! -d /usr/lib/ccache ] ||
		export PATH=/usr/lib/ccache:$PATH CCACHE_DIR=$CACHE/ccache CCACHE_DEPEND=1
}

# Our files that go into a Linux tree, at the same path.
new_files() {
	(cd "$TOP" && find arch include kernel tools Documentation -type f \
		! -name '*.o' ! -name '*~' ! -name '.*.sw?') | sort
}

# The files of Linux's own that the patches change.
patched_files() {
	sed -n 's|^+++ b/\([^[:space:]]*\).*|\1|p' "$TOP"/patches/{,fixes/}*.patch | sort -u
}

# The objects that those become, on the architecture that is selected.
patched_objects() {
	patched_files | sed -n 's/\/rtmutex.c/\/rtmutex_api.c/; s/\.[cS]$/.o/p' |
		grep -vP "^arch/(?!${KERNEL_ARCH%_64}/)"
	# It is where the hooks in idtentry.h land.
	[ "$KERNEL_ARCH" != x86_64 ] || echo arch/x86/kernel/irq.o
}

# lock FILE: wait until no other script holds FILE; hold it until exit.
lock() {
	local fd

	mkdir -p "${1%/*}"
	exec {fd}>"$1"
	flock "$fd"
}
