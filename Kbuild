# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
#
# The external build. A kernel tree that holds the drivers does not use it.

hca-top := $(abspath $(src))
hca-hw := drivers/infiniband/hw
hca-drivers := $(or $(DRIVERS),erdma $(if $(CONFIG_BNXT),bnxt_re))

ifneq ($(filter-out erdma bnxt_re,$(hca-drivers)),)
$(error hca-drivers: DRIVERS is "$(DRIVERS)"; it takes erdma, bnxt_re or both)
endif

hca-dirs := $(addprefix $(hca-hw)/,libhca $(hca-drivers))
obj-m := $(addsuffix /,$(hca-dirs))
clean-files := compat/generated

# "make clean" reads this file without the kernel's configuration.
ifdef CONFIG_MODULES
include $(hca-top)/compat/Kbuild.include
endif

# The directory Makefiles test these. The target kernel's own values select
# nothing, because kbuild enters only the directories that obj-m names.
export CONFIG_INFINIBAND_LIBHCA := m
export CONFIG_INFINIBAND_ERDMA := m
export CONFIG_INFINIBAND_BNXT_RE := m

# Our copy of the user ABI goes ahead of the kernel's headers, and the stand-ins
# for headers that an older kernel lacks go behind them.
export LINUXINCLUDE := -I$(hca-top)/include -I$(hca-top)/include/uapi $(LINUXINCLUDE)
subdir-ccflags-y := -I$(hca-top)/compat/include -I$(hca-top)/compat -I$(abspath $(obj))/compat
subdir-ccflags-y += -I$(hca-top)/$(hca-hw) -include $(hca-top)/compat/compat.h
subdir-ccflags-y += -DHCA_VERSION='"$(file <$(hca-top)/VERSION)"'

# The dialect of the newest kernel.
subdir-ccflags-y += -fms-extensions $(if $(CONFIG_CC_IS_CLANG),-Wno-microsoft-anon-tag)
subdir-ccflags-y += -Wno-declaration-after-statement
