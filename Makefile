# SPDX-License-Identifier: GPL-2.0

ARCH ?= x86_64
FLAVOR ?= default
export LINUX SERIES NEAREST

BUILD := $(shell LINUX='$(LINUX)' SERIES='$(SERIES)' bash -c '. scripts/lib.sh && echo "$$BUILD"' make)
ifeq ($(BUILD),)
$(error cannot tell which Linux to build)
endif
# Only the default series is installed as a package.
SOURCE := $(if $(LINUX)$(filter-out 6.12,$(SERIES)),,linux)

ARCHES := $(patsubst configs/arch-%.config,%,$(wildcard configs/arch-*))
PACKAGES := kernel $(SOURCE) guest $(addprefix arch-,$(filter $(ARCH),$(ARCHES)))
PACKAGES += $(if $(filter bpf%,$(FLAVOR)),bpf)
TEST_PACKAGES := $(PACKAGES) lint stress $(notdir $(wildcard scripts/packages/tool*))
FUZZERS := $(basename $(notdir $(wildcard tools/tracing/funcprof/tests/fuzz-*.c)))

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: help demo test test-all stress fuzz cross kernel tool selftests shell bench lint install patches deb clean

help:
	@echo 'make demo      build, boot and profile real work'
	@echo 'make test      lint, and test the default and debug kernels and the command;'
	@echo '               with ARCH= or FLAVOR=, test that kernel'
	@echo 'make test-all  test every architecture and flavor, the series and the packages'
	@echo 'make stress    do everything at once under the checkers (MINUTES=30, CYCLES=1000)'
	@echo 'make fuzz      fuzz each of the parsers of the command (MINUTES=10)'
	@echo 'make cross     compile our files, and the command, for the other architectures'
	@echo 'make bench     measure the cost and the accuracy beside the stock kernel;'
	@echo '               BENCH=native does so on this CPU alone (WORKLOAD=FILE.c)'
	@echo 'make kernel    build build/ARCH-FLAVOR/, ready for make M='
	@echo 'make tool      build the command, build/funcprof (or build/ARCH/funcprof)'
	@echo 'make install   install the command (PREFIX=, DESTDIR=)'
	@echo 'make patches   write a series for git am to build/patches/'
	@echo 'make deb       package the command and a kernel (CONFIG=FILE) in build/deb/'
	@echo 'make shell     open a shell in a guest'
	@echo 'make lint      run the linters and type checkers'
	@echo 'make clean     remove build/'
	@echo
	@echo 'FLAVOR=        $(patsubst configs/flavor-%.config,%,$(wildcard configs/flavor-*))'
	@echo 'ARCH=          $(ARCHES)'
	@echo 'SERIES=        6.12 7.3: which of the linux-source packages of Debian to build;'
	@echo '               all that is made from 7.3 goes to build/7.3/'
	@echo 'LINUX=DIR      build from this tree; with NEAREST=1, also if it is of another series'

kernel:
	@scripts/install-deps $(PACKAGES)
	@scripts/build-kernel $(ARCH) $(FLAVOR)

tool selftests install:
	@scripts/install-deps tool $(filter-out arch-x86_64,$(filter arch-%,$(PACKAGES)))
	@scripts/build-programs $(ARCH) $@

demo: kernel tool selftests
	@scripts/build-programs x86_64 tool
	@scripts/demo $(ARCH) $(FLAVOR)

shell: kernel tool selftests
	@scripts/run-qemu --arch $(ARCH) --flavor $(FLAVOR)

test:
	@scripts/install-deps $(TEST_PACKAGES)
	@scripts/test --arch $(ARCH) --flavor $(FLAVOR) $(SUITES)

test-all:
	@scripts/install-deps $(TEST_PACKAGES) $(ARCHES:%=arch-%) bpf patches deb distribution-test
	@scripts/test --all $(SUITES)

stress:
	@scripts/install-deps $(PACKAGES) tool stress
	@scripts/stress

fuzz:
	@scripts/install-deps tool tool-test
	@FUZZ_SECONDS=$$((60 * $(or $(MINUTES),10))) $(MAKE) -s -C tools/tracing/funcprof \
		O=$(BUILD) check TESTS='$(FUZZERS)'

cross:
	@scripts/install-deps $(PACKAGES) tool $(ARCHES:%=arch-%)
	@set -e; for arch in $(filter-out x86_64,$(ARCHES)); do \
		scripts/configure "$$(scripts/patched-source)" $$arch latency; \
		scripts/compile $$arch $(BUILD)/$$arch-latency; \
		scripts/build-programs $$arch tool selftests; \
		echo "funcprof compiles for $$arch"; \
	done

# The native benchmark needs only a few of the kernel's objects, and no guest.
bench: $(if $(filter-out native,$(or $(BENCH),all)),kernel tool selftests)
	@scripts/install-deps kernel $(SOURCE)
	@scripts/bench --arch $(ARCH) --flavor $(FLAVOR) $(BENCH)

lint: kernel
	@scripts/install-deps lint tool tool-test
	@scripts/lint

patches:
	@scripts/install-deps $(SOURCE) patches
	@scripts/export-patches $(BUILD)/patches

deb:
	@scripts/install-deps $(PACKAGES) tool deb
	@scripts/package --arch $(ARCH) $(if $(CONFIG),--config '$(CONFIG)',--flavor $(FLAVOR))

clean:
	rm -rf build
