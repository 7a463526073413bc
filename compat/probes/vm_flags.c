// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A VMA's flags are changed through helpers. */
#include <linux/mm.h>

const void *probe = vm_flags_clear;
