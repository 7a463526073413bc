/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* An older kernel has these helpers among the headers of the architecture. */
#include <asm/unaligned.h>
