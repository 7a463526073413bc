# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
#
# The external build. A kernel tree that holds the drivers does not use it.

hca-top := $(abspath $(src))
hca-hw := drivers/infiniband/hw
hca-drivers := $(or $(DRIVERS),erdma $(if $(CONFIG_BNXT),bnxt_re))

ifneq ($(filter-out erdma bnxt_re,$(hca-drivers)),)
$(error DRIVERS is "$(DRIVERS)"; it takes erdma, bnxt_re or both)
endif

# The directory Makefiles test these. The target kernel's own values select
# nothing, because kbuild enters only the directories that obj-m names.
export CONFIG_INFINIBAND_LIBHCA := m
export CONFIG_INFINIBAND_ERDMA := m
export CONFIG_INFINIBAND_BNXT_RE := m

hca-dirs := $(foreach d,libhca $(hca-drivers),\
	$(if $(wildcard $(hca-top)/$(hca-hw)/$d/Makefile),$(hca-hw)/$d))
obj-m := $(addsuffix /,$(hca-dirs))

# Our copy of the user ABI goes ahead of the kernel's.
export LINUXINCLUDE := -I$(hca-top)/include -I$(hca-top)/include/uapi $(LINUXINCLUDE)

subdir-ccflags-y := -I$(hca-top)/$(hca-hw) -include $(hca-top)/compat/compat.h
subdir-ccflags-y += -DHCA_VERSION='"$(file <$(hca-top)/VERSION)"'
