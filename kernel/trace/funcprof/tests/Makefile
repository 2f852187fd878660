# SPDX-License-Identifier: GPL-2.0

obj-y += math_test.o stats_test.o table_test.o format_test.o
