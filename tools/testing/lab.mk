# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
#
# The lab's targets; see Documentation/devel/lab.rst.

lab := tools/testing/lab/lab
lab-script := $(lab) exec env PYTHONPATH=tools/testing/lab
lab-choice = $(addprefix --kernel=,$(KERNEL)) $(addprefix --adapter=,$(ADAPTER)) \
	$(addprefix --driver=,$(DRIVER))
lab-pace = $(if $(filter-out 0,$(FRESH)),--fresh) $(addprefix --jobs=,$(JOBS))

.PHONY: demo shell lint check check-all check-debug check-builds conformance check-hardware parity \
	profile interop

demo: ## Run rping and NVMe-oF on each modelled adapter [KERNEL ADAPTER DRIVER]
	@$(lab) demo $(lab-choice)

shell: ## Give a prompt in a guest with the device up [KERNEL ADAPTER DRIVER]
	@$(lab) shell $(lab-choice)

lint: ## Run the static checks
	@$(lab) lint

check: ## Run the static checks and the tests [KERNEL ADAPTER DRIVER TESTS FRESH JOBS]
	@$(lab) check $(lab-pace) $(lab-choice) $(TESTS)

check-all: ## The same, and the slow tests, more combinations, conformance and interop
	@$(lab) check --all $(lab-pace) $(lab-choice) $(TESTS)

check-debug: ## Run the tests and fault sweeps on a kernel with sanitizers [ADAPTER TESTS FRESH JOBS]
	@$(lab) check --debug $(lab-pace) $(addprefix --adapter=,$(ADAPTER)) $(TESTS)

conformance: ## Compare rdma-core's own tests on Linux's drivers and ours [ADAPTER]
	@$(lab) conformance $(addprefix --adapter=,$(ADAPTER))

check-builds: ## Build for Debian's other kernels, with clang and for arm64
	@$(lab) exec tools/testing/packaging/matrix

check-hardware: ## Run the tests on this host's RDMA device DEV [TESTS REPORT]
	@REPORT='$(REPORT)' tools/testing/check-hardware '$(DEV)' $(TESTS)

.PHONY: bench

bench: ## Count what our drivers cost, beside those of Linux 7.3
	@tools/testing/bench/bench

parity: ## Compare what our drivers and another send to the adapters [ADAPTER DRIVER]
	@$(lab-script) tools/testing/compare/parity/parity $(addprefix --adapter=,$(ADAPTER)) \
		$(addprefix --driver=,$(filter-out ours,$(DRIVER)))

profile: ## Run parity and traffic on the firmware PROFILE, a name or a report's path
	@$(lab-script) tools/testing/compare/parity/parity --profile='$(PROFILE)'

.PHONY: features

features: ## List what Linux's drivers offer and ours do not [ADAPTER]
	@$(lab-script) tools/testing/compare/features/features $(addprefix --adapter=,$(ADAPTER))

interop: ## Connect a guest with our driver to one with another [KERNEL ADAPTER DRIVER COMPAT_MODE]
	@$(lab-script) tools/testing/compare/interop/interop $(addprefix --kernel=,$(KERNEL)) \
		$(if $(filter-out 0,$(COMPAT_MODE)),--compat-mode) \
		$(addprefix --adapter=,$(ADAPTER)) $(addprefix --driver=,$(filter-out ours,$(DRIVER)))

.PHONY: htmldocs

htmldocs: ## Render the manual into build/html
	@$(lab) exec python3 tools/testing/lab/manual.py
