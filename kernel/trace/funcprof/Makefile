# SPDX-License-Identifier: GPL-2.0

# The profiler must not be profiled, but for the function that it measures itself on.
ccflags-remove-y += $(CC_FLAGS_FTRACE)
CFLAGS_probe.o = $(CC_FLAGS_FTRACE)

# As in the parent folder: these runtimes call functions that can be traced.
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

# These have no array on their stacks, and every call would pay for two canaries.
CFLAGS_graph.o = -fno-stack-protector
CFLAGS_timed.o = -fno-stack-protector

# So the trampoline need not save these. It must call no C function, not even a checker's.
ifdef CONFIG_FUNCPROF_FIXED_REGS
CFLAGS_fused_enter.o = -ffixed-rsi -ffixed-rcx -ffixed-r8 -ffixed-r9
UBSAN_SANITIZE_fused_enter.o := n
endif

CFLAGS_suspend.o := $(if $(findstring struct syscore *,\
	$(call read-file,$(srctree)/include/linux/syscore_ops.h)),-DFUNCPROF_SYSCORE_HAS_DATA)

obj-y += math.o memory.o arena.o pool.o stats.o table.o paths.o clock.o symbols.o suspend.o
obj-y += cpu.o gate.o online.o context.o feedback.o scope.o tasks.o count.o probe.o calibrate.o
obj-y += control.o conditions.o overhead.o modules.o figures.o snapshot.o snapshot_paths.o
obj-y += estimate.o
obj-$(CONFIG_MODULES) += modsyms.o
obj-$(CONFIG_FUNCPROF_TIME) += frame.o timed.o graph.o shared.o stacks.o unwind.o options.o
obj-$(CONFIG_FUNCPROF_TIME) += turns.o sample.o sleeps.o
obj-$(CONFIG_FUNCPROF_SLOW) += slow.o
obj-$(CONFIG_FUNCPROF_FUSED) += fused.o fused_enter.o
obj-$(CONFIG_FUNCPROF_TRAMPOLINES) += tally.o

obj-y += files/
obj-$(CONFIG_FUNCPROF_LOCKS) += locks/
obj-$(or $(CONFIG_FUNCPROF_IRQS),$(CONFIG_FUNCPROF_IRQSOFF)) += irq/
obj-$(CONFIG_FUNCPROF_KUNIT_TEST) += tests/
obj-$(CONFIG_FUNCPROF_WORKLOADS) += tests/modules/
