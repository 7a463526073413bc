# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
#
# The front door. kbuild itself reads Kbuild and never this file.

KDIR ?= /lib/modules/$(shell uname -r)/build
VERSION_STRING := $(file <VERSION)

.DEFAULT_GOAL := modules
.PHONY: modules clean help kernel-headers

modules: kernel-headers ## Build the modules for the kernel in KDIR
	@drivers='$(DRIVERS)'; [ -n "$$drivers" ] || drivers=$$(compat/buildable '$(KDIR)' erdma bnxt_re); \
		$(MAKE) -C '$(KDIR)' M='$(CURDIR)' DRIVERS="$$drivers" modules

clean: kernel-headers ## Remove what "make modules" wrote
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' clean

help: ## List the targets
	@echo 'hca-drivers $(VERSION_STRING)'
	@echo
	@sed -n 's/^\([a-z][a-z-]*\):.*## */\1\t/p' $(MAKEFILE_LIST) | \
		awk -F'\t' '{ printf "  %-16s%s\n", $$1, $$2 }'
	@echo
	@echo '  KDIR=DIR        Kernel build directory (default: the running kernel)'
	@echo '  DRIVERS=LIST    erdma, bnxt_re or both (default: all that the kernel can carry)'

kernel-headers:
	@test -f '$(KDIR)/include/config/auto.conf' || { \
		echo 'hca-drivers: $(KDIR) is not a configured kernel build directory.'; \
		echo 'Install the headers (apt install linux-headers-$(shell uname -r), or'; \
		echo 'dnf install kernel-devel), or name another kernel with "make KDIR=DIR".'; \
		exit 1; } >&2

-include tools/testing/lab.mk
-include scripts/install.mk
