# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)
KCSAN_SANITIZE := n
KCOV_INSTRUMENT := n

common := collector.o collector_files.o

obj-$(CONFIG_FUNCPROF_IRQS) += $(common) dispatch.o dispatch_files.o
obj-$(CONFIG_FUNCPROF_IRQSOFF) += $(common) sections.o section_files.o section_worst.o
