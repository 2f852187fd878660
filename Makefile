# SPDX-License-Identifier: GPL-2.0

ARCH ?= x86_64
FLAVOR ?= default
export LINUX

LINUX_PACKAGES := kernel $(if $(LINUX),,linux)
TOOL := $(MAKE) -C tools/tracing/funcprof O=$(CURDIR)/build

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: help demo test test-all kernel tool selftests shell bench lint install clean

help:
	@echo 'make demo      build, boot and profile real work'
	@echo 'make test      lint, and test the default and debug kernels and the command'
	@echo 'make test-all  the same, and every other flavor'
	@echo 'make bench     measure the cost and the accuracy beside the stock kernel'
	@echo 'make kernel    build build/ARCH-FLAVOR/, ready for make M='
	@echo 'make tool      build the command, build/funcprof'
	@echo 'make install   install the command (PREFIX=, DESTDIR=)'
	@echo 'make shell     open a shell in a guest'
	@echo 'make lint      run the linters and type checkers'
	@echo 'make clean     remove build/'
	@echo
	@echo 'FLAVOR=        $(patsubst configs/flavor-%.config,%,$(wildcard configs/flavor-*))'
	@echo 'ARCH=          $(patsubst configs/arch-%.config,%,$(wildcard configs/arch-*))'
	@echo 'LINUX=DIR      build from this 6.12.y tree, not from linux-source-6.12'

kernel:
	@scripts/install-deps $(LINUX_PACKAGES) guest
	@scripts/build-kernel $(ARCH) $(FLAVOR)

tool:
	@scripts/install-deps tool
	@$(TOOL) -s -j$$(nproc)

install: tool
	@$(TOOL) install

selftests:
	@scripts/install-deps kernel
	@mkdir -p build/selftests
	@$(MAKE) -s -C tools/testing/selftests/funcprof -f programs.mk OUTPUT=$(CURDIR)/build/selftests

demo: kernel tool selftests
	@scripts/demo $(ARCH) $(FLAVOR)

shell: kernel tool selftests
	@scripts/run-qemu --arch $(ARCH) --flavor $(FLAVOR)

test test-all:
	@scripts/install-deps $(LINUX_PACKAGES) $(filter-out linux bench%,$(notdir $(wildcard scripts/packages/*)))
	@$(MAKE) tool selftests
	@scripts/test $(if $(filter test-all,$@),--all) --arch $(ARCH) $(SUITES)

bench: kernel tool selftests
	@scripts/bench --arch $(ARCH) $(BENCH)

lint: kernel
	@scripts/install-deps lint tool tool-test
	@scripts/lint

clean:
	rm -rf build
