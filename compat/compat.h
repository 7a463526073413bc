/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The external build puts this file ahead of every source file. It gives an
 * older kernel the interfaces of the newest, for which the drivers are written.
 * A macro of the kernel's is tested with #ifndef. Anything else is tested by
 * probes/NAME.c, which defines HAVE_NAME if it compiles.
 */
#ifndef HCA_COMPAT_H
#define HCA_COMPAT_H

/* This must come before the first kernel header, which would define a default. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <generated/features.h>
#include <linux/module.h>

/*
 * Outside a kernel tree, a module needs a version of its own. Every module has
 * one MODULE_DESCRIPTION(), so that adds the version too.
 */
#undef MODULE_DESCRIPTION
#define MODULE_DESCRIPTION(text)				\
	MODULE_INFO(description, text);				\
	static const char compat_version[] __used __aligned(1)	\
		__section(".modinfo") = "version=" HCA_VERSION

#include "kernel.h"
#include "uverbs.h"

#include <rdma/ib_verbs.h>

/* An older ib_core starts every device in the first namespace. */
#ifndef ib_alloc_device_with_net
#define ib_alloc_device_with_net(type, member, ...) ib_alloc_device(type, member)
#endif

/* A kernel that leaves erdma out may keep its number under another name. */
#ifndef HAVE_ERDMA_ID
#define RDMA_DRIVER_ERDMA (RDMA_DRIVER_SIW + 1)
#endif

/*
 * Linux's bnxt_re priority-tags RoCE up to 6.17, and a switch may rely on that. No header
 * shows it, and that module may not be installed. But the tags went in the same update
 * of the RDMA subsystem that brought the ionic driver, whose id does show.
 */
#if !defined(HAVE_IONIC_ID) && defined(CONFIG_DCB)
#define CONFIG_INFINIBAND_BNXT_RE_PRIORITY_TAGS 1
#endif

/* The shim for an older bnxt_en replaces this, because that has no such member. */
#define bnxt_en_stats_blocks(edev) ((edev)->ulp_num_ctxs)

#ifndef HAVE_PORT_EVENTS
#include "port_events.h"
#endif

#ifndef HAVE_GET_NETDEV
#include "get_netdev.h"
#endif

#ifndef HAVE_BUFFER_ATTRS
#include "buffer_attrs.h"
#endif

#if !defined(HAVE_CREATE_USER_CQ) || !defined(HAVE_RESIZE_USER_CQ) || \
	!defined(HAVE_MR_DMAH) || !defined(HAVE_ROBUST_UDATA) || \
	!defined(HAVE_PRE_DESTROY_CQ) || !defined(HAVE_SRQ_DUMP)
#include "device_ops.h"
#endif

#endif
