/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Shims for the core kernel. Only compat.h includes this file. */
#include <linux/cleanup.h>
#include <linux/pci_ids.h>
#include <linux/slab.h>

#ifndef kzalloc_obj
/* The GFP flags are optional: if the caller gives any, the default is ignored. */
#define kzalloc_obj(object, ...) compat_kzalloc(object, ##__VA_ARGS__, GFP_KERNEL)
#define compat_kzalloc(object, gfp, ...) kzalloc(sizeof(object), gfp)
#endif

#ifndef PCI_VENDOR_ID_ALIBABA
#define PCI_VENDOR_ID_ALIBABA 0x1ded
#endif

#ifndef HAVE_HRTIMER_SETUP
#define hrtimer_setup(timer, callback, clock, mode) do {	\
	struct hrtimer *compat_timer = (timer);			\
								\
	hrtimer_init(compat_timer, clock, mode);		\
	compat_timer->function = (callback);			\
} while (0)
#endif

#ifndef HAVE_VM_FLAGS
#define vm_flags_set(vma, flags) ((vma)->vm_flags |= (flags))
#define vm_flags_clear(vma, flags) ((vma)->vm_flags &= ~(flags))
#endif
