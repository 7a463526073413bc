/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The external build puts this file ahead of every source file. It gives an
 * older kernel the interfaces of the newest, for which the drivers are written.
 */
#ifndef HCA_COMPAT_H
#define HCA_COMPAT_H

#include <linux/module.h>

/* Outside a kernel tree, a module needs a version of its own. */
#undef MODULE_DESCRIPTION
#define MODULE_DESCRIPTION(text) MODULE_INFO(description, text); MODULE_VERSION(HCA_VERSION)

#endif
