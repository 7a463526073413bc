/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Shims for the core kernel. Part of compat.h. */
#include <linux/pci_ids.h>
#include <linux/slab.h>

/* The last argument of each, the GFP flags, is optional. */
#define compat_gfp(...) compat_first(__VA_OPT__(__VA_ARGS__, ) GFP_KERNEL)
#define compat_first(first, ...) (first)

#ifndef kzalloc_obj
#define kzalloc_obj(object, ...) kzalloc_objs(object, 1, ##__VA_ARGS__)
#define kzalloc_objs(object, count, ...) \
	kcalloc(count, sizeof(object), compat_gfp(__VA_ARGS__))
#endif

#ifndef PCI_VENDOR_ID_ALIBABA
#define PCI_VENDOR_ID_ALIBABA 0x1ded
#endif

#ifndef HAVE_VM_FLAGS
#define vm_flags_set(vma, flags) ((vma)->vm_flags |= (flags))
#define vm_flags_clear(vma, flags) ((vma)->vm_flags &= ~(flags))
#endif
