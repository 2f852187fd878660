# SPDX-License-Identifier: GPL-2.0

subdir-ccflags-y += -I$(src)

# The profiler must not be profiled, but for the function that it measures itself on.
ccflags-remove-y += $(CC_FLAGS_FTRACE)
CFLAGS_hook/empty.o = $(CC_FLAGS_FTRACE)

# These runtimes call functions that can be traced, and take locks that are watched.
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

# These have no array on their stacks, and every call would pay for two canaries.
CFLAGS_hook/entry/graph.o = -fno-stack-protector
CFLAGS_hook/entry/timed.o = -fno-stack-protector

# So the trampoline need not save these. It must call no C function, not even a checker's.
ifdef CONFIG_FUNCPROF_FIXED_REGS
CFLAGS_hook/entry/fused_enter.o = -ffixed-rsi -ffixed-rcx -ffixed-r8 -ffixed-r9
UBSAN_SANITIZE_hook/entry/fused_enter.o := n
endif

CFLAGS_core/suspend.o := $(if $(findstring struct syscore *,\
	$(call read-file,$(srctree)/include/linux/syscore_ops.h)),-DFUNCPROF_SYSCORE_HAS_DATA)

in = $(patsubst %,$(1)/%.o,$(2))

obj-y += $(call in,lib,arena clock math memory pool stats symbols)
obj-$(CONFIG_MODULES) += lib/modsyms.o

obj-y += $(call in,core,collector duration feedback files format item_files items modules)
obj-y += $(call in,core,standard_files suspend tasks text)

obj-y += $(call in,hook,calibrate conditions context cpu empty gate online refresh scope tasks)
obj-y += hook/entry/count.o hook/tables/paths.o hook/tables/table.o
obj-$(CONFIG_FUNCPROF_TIME) += $(call in,hook,frame options stacks trail unwind watch)
obj-$(CONFIG_FUNCPROF_TIME) += $(call in,hook/entry,graph shared_path timed)
obj-$(CONFIG_FUNCPROF_TIME) += $(call in,hook/sample,sample sleeps turns)
obj-$(CONFIG_FUNCPROF_FUSED) += $(call in,hook/entry,fused fused_enter)
obj-$(CONFIG_FUNCPROF_TRAMPOLINES) += hook/tables/tally.o

# A collector is all the files in its folder.
collector = $(patsubst $(src)/%.c,%.o,$(sort $(wildcard $(src)/collectors/$(1)/*.c)))

obj-y += $(call collector,functions)
obj-$(CONFIG_FUNCPROF_SLOW) += $(call collector,slow)
obj-$(CONFIG_FUNCPROF_ERRORS) += $(call collector,errors)
obj-$(CONFIG_FUNCPROF_BY_ARG) += $(call collector,by_arg)
obj-$(CONFIG_FUNCPROF_BOOT) += $(call collector,boot)
obj-$(CONFIG_FUNCPROF_LOCKS) += $(call collector,locks)
obj-$(CONFIG_FUNCPROF_WAITS) += $(call collector,waits)
obj-$(CONFIG_FUNCPROF_IRQS) += collectors/irq_events.o $(call collector,irqs)
obj-$(CONFIG_FUNCPROF_IRQSOFF) += collectors/irq_events.o $(call collector,irqsoff)
obj-$(CONFIG_FUNCPROF_EXAMPLE) += $(call collector,example)

obj-$(CONFIG_FUNCPROF_KUNIT_TEST) += tests/
obj-$(CONFIG_FUNCPROF_WORKLOADS) += tests/modules/
obj-$(CONFIG_FUNCPROF_BOOT_TEST) += tests/boot/probes.o
