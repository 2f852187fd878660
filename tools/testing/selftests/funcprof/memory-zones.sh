#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Most memory is movable, which the kernel can no more use than highmem.
# guests: x86_64-default:--smp=1,--memory=512,--append=kernelcore=112M
# shellcheck shell=dash

# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/lib.sh"

# free_kb PATTERN: in the zones whose names match.
free_kb() {
	awk -v zones="$1" '$3 == "zone" { zone = $4 }
		zone ~ zones && $1 == "nr_free_pages" { kb += 4 * $2 }
		END { print kb + 0 }' /proc/zoneinfo
}

test_stacks_leave_the_kernels_zones_their_share() {
	[ "$(free_kb Movable)" -gt 262144 ] || skip "needs a boot with kernelcore="
	work block 1500
	only fpw_empty
	before=$(free_kb 'DMA|Normal')
	profile empty 5
	between task_stacks_kb "$(status task_stacks_kb)" 1024 $((before / 4))
	equal "hits, and untimed" "$(field fpw_empty hits) $(field fpw_empty untimed)" "5 0"
}

run_tests
