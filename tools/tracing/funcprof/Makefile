# SPDX-License-Identifier: GPL-2.0
#
# make [O=DIR] [CROSS_COMPILE=PREFIX] [all|install|check|lint|bench|man|clean]
#
# Nothing is listed here by name:
#   FOLDER/*.c        is built in; a verb is a file in cmd/, and a collector one in collectors/
#   FOLDER/libs       names the pkg-config packages that the folder needs
#   FOLDER/rules.mk   adds rules; what it generates goes to $(GEN) and $(GENERATED)
#   tests/test-*.c    is a cmocka program; tests/test-*.sh prints TAP, see tests/lib.sh
#   tests/fuzz-X.c    is a libFuzzer target, seeded from tests/data/ and tests/seeds/X/
#   bench/bench-*.sh  prints rows of the benchmark table, see bench/lib.sh
# "make check TESTS='test-diff fuzz-profile'" runs only those.

VERSION := 1.0

# Linux's tools/Makefile passes O and subdir.
OUT := $(abspath $(if $(O),$(O)/$(subdir),.))
OBJ := $(OUT)/funcprof-obj
SAN := $(OBJ)/sanitized
GEN := $(OBJ)/generated
DOCS := ../../../Documentation/tools/funcprof

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
PKG_CONFIG ?= $(CROSS_COMPILE)pkg-config
CLANG ?= clang
CLANG_TIDY ?= clang-tidy
RST2MAN ?= $(firstword $(shell command -v rst2man; command -v rst2man.py) rst2man)

SOURCES := $(sort $(filter-out tests/% bench/% funcprof-obj/%,$(wildcard */*.c)))
PACKAGES := $(sort $(shell sed '/^\#/d' $(wildcard */libs)))
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
PACKAGE_LIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lm

CFLAGS ?= -O2 -g
BASE_CFLAGS := -std=gnu11 -Wall -Wextra -Wshadow -Wmissing-prototypes -Wformat-security \
	-I. -I$(GEN) $(filter-out -D_XOPEN_SOURCE=% -D_DEFAULT_SOURCE,$(PACKAGE_CFLAGS)) \
	-D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DFUNCPROF_VERSION='"$(VERSION)"' $(CPPFLAGS)
SAN_CFLAGS := -O1 -gline-tables-only -Werror -fno-omit-frame-pointer \
	-fsanitize=address,undefined -fno-sanitize-recover=all

Q := $(if $(V),,@)
say = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),@:,@printf '  %-7s %s\n' $(1) $(2))

.PHONY: all install check lint bench man clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(OUT)/funcprof

GENERATED :=
-include $(wildcard */rules.mk)

$(OUT)/funcprof: $(patsubst %.c,$(OBJ)/%.o,main.c $(SOURCES))
	$(call say,LINK,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@.new $^ $(PACKAGE_LIBS) && mv $@.new $@

$(OBJ)/%.o: %.c Makefile | $(GENERATED)
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(Q)$(CC) $(BASE_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Manual pages

man_pages = $(patsubst $(DOCS)/%.rst,$(OBJ)/man/%.$(1),$(2))
MAN5_SOURCES := $(DOCS)/funcprof-data.rst
MAN1 := $(call man_pages,1,$(filter-out $(MAN5_SOURCES),$(wildcard $(DOCS)/funcprof*.rst)))
MAN5 := $(call man_pages,5,$(wildcard $(MAN5_SOURCES)))

define make_man_page
	$(call say,MAN,$(@F))
	@mkdir -p $(@D)
	$(Q)$(RST2MAN) --halt=warning $< $@
endef

$(OBJ)/man/%.1: $(DOCS)/%.rst $(wildcard $(DOCS)/common*)
	$(make_man_page)

$(OBJ)/man/%.5: $(DOCS)/%.rst
	$(make_man_page)

man: $(MAN1) $(MAN5)

install: all man
	install -D -m 755 $(OUT)/funcprof "$(DESTDIR)$(BINDIR)/funcprof"
	install -D -m 644 -t "$(DESTDIR)$(MANDIR)/man1" $(MAN1)
	install -D -m 644 -t "$(DESTDIR)$(MANDIR)/man5" $(MAN5)
	install -D -m 644 completion.bash "$(DESTDIR)$(COMPLETIONDIR)/funcprof"

# Tests, all under ASan and UBSan

TESTS ?= $(basename $(notdir $(wildcard tests/test-*.c tests/test-*.sh tests/fuzz-*.c)))
TEST_PROGRAMS := $(patsubst %.c,$(SAN)/%,$(wildcard $(TESTS:%=tests/%.c)))
TEST_SCRIPTS := $(wildcard $(TESTS:%=tests/%.sh))
SAN_OBJECTS := $(SOURCES:%.c=$(SAN)/%.o)

$(SAN)/%.o: %.c Makefile | $(GENERATED)
	$(call say,CC,'$< (sanitized)')
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(BASE_CFLAGS) $(SAN_CFLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<

$(SAN)/funcprof: $(SAN)/main.o $(SAN_OBJECTS)
	$(Q)$(CLANG) $(SAN_CFLAGS) -o $@ $^ $(PACKAGE_LIBS)

$(SAN)/tests/test-%: $(SAN)/tests/test-%.o $(SAN_OBJECTS)
	$(Q)$(CLANG) $(SAN_CFLAGS) -o $@ $^ $(PACKAGE_LIBS) -lcmocka

$(SAN)/tests/fuzz-%: $(SAN)/tests/fuzz-%.o $(SAN_OBJECTS)
	$(Q)$(CLANG) $(SAN_CFLAGS) -fsanitize=fuzzer -o $@ $^ $(PACKAGE_LIBS)

# ASan cannot run under a limit on memory, so the tests of that take the plain command.
check: $(SAN)/funcprof $(OUT)/funcprof $(TEST_PROGRAMS)
	@FUNCPROF=$(SAN)/funcprof PLAIN_FUNCPROF=$(OUT)/funcprof O=$(OUT) \
		tests/run.sh $(TEST_PROGRAMS) $(TEST_SCRIPTS)

# Linters. LINT=FILE... checks only those C files.

LINT ?= main.c $(SOURCES) $(wildcard tests/*.c bench/*.c)

$(OBJ)/lint/%.ok: %.c .clang-tidy Makefile | $(GENERATED)
	$(call say,LINT,$<)
	@mkdir -p $(@D)
	$(Q)$(CC) $(BASE_CFLAGS) -O2 -Werror -MMD -MP -MT $@ -MF $(@:.ok=.d) -S -o /dev/null $<
	$(Q)$(CLANG_TIDY) --quiet $< -- $(BASE_CFLAGS) >$@.log 2>&1 || { cat $@.log; false; }
	@mv $@.log $@

lint: $(LINT:%.c=$(OBJ)/lint/%.ok) man
	$(Q)shellcheck -x completion.bash $(wildcard tests/*.sh bench/*.sh)

# Benchmarks

$(OBJ)/bench/%: bench/%.c
	@mkdir -p $(@D)
	$(Q)$(CC) $(BASE_CFLAGS) $(CFLAGS) -o $@ $<

BENCHES ?= $(basename $(notdir $(wildcard bench/bench-*.sh)))

bench: all $(patsubst %.c,$(OBJ)/%,$(wildcard bench/*.c))
	@printf '%-56s %12s %12s  %s\n' measure result target verdict
	@status=0; for bench in $(BENCHES); do \
		FUNCPROF=$(OUT)/funcprof HELPERS=$(OBJ)/bench bench/$$bench.sh || status=1; \
	done; exit $$status

clean:
	rm -rf $(OBJ) $(OUT)/funcprof

-include $(wildcard $(OBJ)/*.d $(OBJ)/*/*.d $(OBJ)/*/*/*.d)
