# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the scripts share: where things are, and how to fail. Source it.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${FUNCPROF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/funcprof}
# The lines of a guest's console that fail its run.
KERNEL_TROUBLE='WARNING:|BUG:|Oops|UBSAN:|Kernel panic|detected stall|blocked for more than|kmemleak: .* new suspected'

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

# linux_version DIR: such as 6.12.122.
linux_version() {
	sed -n 's/^\(VERSION\|PATCHLEVEL\|SUBLEVEL\) = //p' "$1/Makefile" 2>/dev/null | paste -sd.
}

# The series of Linux that patches/ has, the oldest first.
all_series() {
	cut -d. -f1,2 "$TOP/patches/tested" | uniq
}

# nearest_series VERSION. Linux counts to 19 in the second number.
nearest_series() {
	all_series | awk -F. -v version="$1" '
		BEGIN { split(version, part); wanted = 20 * part[1] + part[2] }
		{ distance = (20 * $1 + $2 - wanted) ^ 2 }
		NR == 1 || distance < least { least = distance; series = $0 }
		END { print series }'
}

# select_series [SERIES]: set SERIES, and BUILD, where all that is made from it goes.
select_series() {
	local own

	SERIES=${1:-}
	if [ -f "${LINUX:-}/kernel/trace/fgraph.c" ]; then
		own=$(nearest_series "$(linux_version "$LINUX")")
		[ "${SERIES:=$own}" = "$own" ] ||
			die "LINUX=$LINUX is Linux $(linux_version "$LINUX"), not $SERIES; leave out SERIES"
	fi
	: "${SERIES:=6.12}"
	all_series | grep -qxF "$SERIES" ||
		die "unknown series '$SERIES'; choose from: $(all_series | paste -sd' ')"
	export SERIES
	BUILD=$TOP/build
	[ "$SERIES" = 6.12 ] || BUILD+=/$SERIES
}

# write_steps DIR: the steps for SERIES, each as one file, and their list in DIR/series.
# A step is its file in patches/common/ or patches/fixes/, and then the one in patches/SERIES/.
write_steps() {
	local name part

	rm -rf "$1"
	mkdir -p "$1/fixes"
	while read -r name; do
		for part in "$TOP"/patches/{common/,,"$SERIES"/}"$name"; do
			[ ! -f "$part" ] || cat "$part" >>"$1/$name"
		done
		[ ! -f "$1/$name" ] || echo "$name"
	done <"$TOP/patches/series" >"$1/series"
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
	grep -rhoP '^\+\+\+ b/\K\S+' "$TOP"/patches/{common,fixes,"$SERIES"} | sort -u
}

# The objects that those become, on the architecture that is selected.
patched_objects() {
	patched_files | sed -n 's/\/rtmutex.c/\/rtmutex_api.c/; s/\.[cS]$/.o/p' |
		grep -vP "^arch/(?!${KERNEL_ARCH%_64}/)"
	# It is where the hooks in idtentry.h land.
	[ "$KERNEL_ARCH" != x86_64 ] || echo arch/x86/kernel/irq.o
}

# Print the mirror of Debian that apt uses here. Fails if there is none.
debian_mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$'
}

# lock FILE: wait until no other script holds FILE; hold it until exit.
lock() {
	local fd

	mkdir -p "${1%/*}"
	exec {fd}>"$1"
	flock "$fd"
}

select_series "${SERIES:-}"
