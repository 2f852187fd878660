# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)

obj-y += files.o duration.o format.o settings.o status.o stat.o functions.o paths.o
obj-$(CONFIG_FUNCPROF_SLOW) += slow.o
