#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: tests/kernel/list-kaslr.sh KBUILD_DIR
# Choose the kernel's functions by source in a guest with KASLR, and list them on the host.
# shellcheck disable=SC2317

# shellcheck source=tests/kernel/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/kernel/list.inc
. "$(dirname "$0")/list.inc"

in_guest --smp 1 --add "$KBUILD/vmlinux" -- \
	funcprof record --paths -o /out/data -k /vmlinux -f m_show,vfs_read,proc_reg_read \
	-f m_stop@fs/namespace.c -f 'fs/proc/mem*.c' -- \
	sh -ec 'insmod /lib/modules/funcprof_workload.ko; cd /proc; cat meminfo >/out/meminfo
		cat modules >/out/modules; cat mounts >/out/mounts' || exit

# The kernel may land where it was linked, so only the option can be required.
test_the_kernels_functions_are_found_under_kaslr() {
	local mounts

	grep -qx CONFIG_RANDOMIZE_BASE=y "$KBUILD/.config"
	mounts=$(wc -l <"$WORK/mounts")
	# Newer kernels mount the root on a nullfs, for which m_show() runs but prints nothing.
	! grep -qw nullfs_fs_type "$KBUILD/System.map" || mounts=$((mounts + 1))
	assert_equal "$mounts" "$(hits m_show@fs/namespace.c)"
	assert_equal "$(wc -l <"$WORK/modules")" "$(hits m_show@kernel/module/procfs.c)"
	assert_equal "$(hits m_stop@fs/namespace.c)" \
		"$(calls seq_read_iter 'op->stop(' | awk '{ hits += $1 } END { print hits }')"
}

test_record_chose_functions_by_their_source() {
	funcprof report -i "$WORK/data" -k "$KBUILD" -M "$KBUILD/boot/modules" -m vmlinux \
		--format csv --columns function,source --sort source >rows
	assert_output sed -e 1d -e 's/:.*//' -e '/^show_val_kb/d' rows <<-END
		m_stop,fs/namespace.c
		m_show,fs/namespace.c
		proc_reg_read,fs/proc/inode.c
		meminfo_proc_show,fs/proc/meminfo.c
		vfs_read,fs/read_write.c
		m_show,kernel/module/procfs.c
	END
}

run_tests
