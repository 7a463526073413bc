/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Shims for the core kernel. Part of compat.h. */
#include <linux/slab.h>

/* The last argument of each, the GFP flags, is optional. */
#define compat_gfp(unused, gfp, ...) (gfp)

#ifndef kzalloc_obj
#define kzalloc_obj(object, ...) kzalloc_objs(object, 1, ##__VA_ARGS__)
#define kzalloc_objs(object, count, ...) \
	((typeof(object) *)kcalloc(count, sizeof(object), compat_gfp(, ##__VA_ARGS__, GFP_KERNEL)))
#endif
