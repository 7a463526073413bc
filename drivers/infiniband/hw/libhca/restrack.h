/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A driver's own attributes in the resource dumps of the rdma tool. */
#ifndef LIBHCA_RESTRACK_H
#define LIBHCA_RESTRACK_H

#include <linux/bits.h>
#include <linux/types.h>

struct rdma_restrack_entry;
struct sk_buff;

/* The value is shown in hexadecimal. */
#define HCA_RES_HEX	BIT(0)
/*
 * The value has 64 bits, and is shown in hexadecimal. Without CAP_NET_ADMIN it
 * reads as 0.
 */
#define HCA_RES_ADDRESS	BIT(1)
/*
 * The attribute is left out for a user's object, whose rings the kernel does not
 * track.
 */
#define HCA_RES_KERNEL	BIT(2)

/**
 * struct hca_res_attr - an attribute that "rdma -dd resource" shows
 * @name: its name, to which the tool adds the prefix ``drv_``
 * @value: its value, which has 32 bits unless @flags has HCA_RES_ADDRESS
 * @flags: any of HCA_RES_HEX, HCA_RES_ADDRESS and HCA_RES_KERNEL
 */
struct hca_res_attr {
	const char *name;
	u64 value;
	unsigned int flags;
};

int hca_res_put(struct sk_buff *msg, const struct rdma_restrack_entry *res,
		const struct hca_res_attr *attrs, size_t count);

#endif
