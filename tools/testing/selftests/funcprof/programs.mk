# SPDX-License-Identifier: GPL-2.0
# Build the tests' helper programs into OUTPUT, without a Linux tree.

CFLAGS := -O2 -g -Wall -Wextra -Werror

all: $(patsubst %.c,$(OUTPUT)/%,$(wildcard *.c))

$(OUTPUT)/%: %.c
	$(CROSS_COMPILE)gcc $(CFLAGS) -static -o $@ $<
