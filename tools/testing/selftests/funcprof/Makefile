# SPDX-License-Identifier: GPL-2.0
# The tests load the modules of kernel/trace/funcprof/tests/modules/ from
# $FUNCPROF_MODULES, by default /lib/modules, or else with modprobe.

CFLAGS += -O2 -Wall -Wextra

TEST_PROGS := $(filter-out lib.sh,$(wildcard *.sh))
TEST_FILES := lib.sh released.txt $(wildcard *.inc) bench
TEST_GEN_FILES := $(patsubst %.c,%,$(wildcard *.c))

include ../lib.mk
