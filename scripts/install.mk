# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB

.PHONY: install uninstall deb rpm providers

install: ## Install by DKMS for every kernel that has headers (as root)
	@DRIVERS='$(DRIVERS)' scripts/install install

uninstall: ## Undo "make install"; the kernel's own modules come back (as root)
	@scripts/install uninstall

deb: ## Build the Debian package hca-drivers-dkms in build/
	@scripts/install deb

rpm: ## Build the RPM package hca-drivers-dkms in build/
	@scripts/install rpm

providers: ## Build the optional package hca-providers in build/ [SOURCE]
	@providers/package build/providers build $(if $(SOURCE),'$(SOURCE)')
