# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)

# The hooks run inside the spinlocks that these runtimes take.
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

obj-y += waits.o stack.o table.o scope.o names.o control.o snapshot.o files.o
