/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR Linux-OpenIB */
/*
 * The interface between erdma and its rdma-core provider.
 *
 * Alibaba designed this ABI. This file restates its names, values and layouts
 * from Linux's header of the same name, in which Alibaba Group holds the
 * copyright, dated 2020-2022.
 */
#ifndef __ERDMA_USER_H__
#define __ERDMA_USER_H__

#include <linux/types.h>

#define ERDMA_ABI_VERSION 1

struct erdma_ureq_create_cq {
	__aligned_u64 db_record_va;	/* one 64-bit record */
	__aligned_u64 qbuf_va;
	__u32 qbuf_len;
	__u32 rsvd0;
};

struct erdma_uresp_create_cq {
	__u32 cq_id;
	__u32 num_cqe;
};

struct erdma_ureq_create_qp {
	__aligned_u64 db_record_va;	/* the SQ's record, then the RQ's */
	__aligned_u64 qbuf_va;		/* the SQ, then the RQ */
	__u32 qbuf_len;
	__u32 rsvd0;
};

struct erdma_uresp_create_qp {
	__u32 qp_id;
	__u32 num_sqe;			/* in slots of 32 bytes */
	__u32 num_rqe;
	__u32 rq_offset;		/* from qbuf_va */
};

/* This reply is our addition. Its flag tells it from a reply that a driver leaves empty. */
#define ERDMA_CREATE_AH_RESP_AHN 0x1

struct erdma_uresp_create_ah {
	__u32 ahn;			/* names the handle in a work request */
	__u32 comp_mask;
};

struct erdma_uresp_alloc_ctx {
	__u32 dev_id;
	__u32 pad;
	__u32 sdb_type;
	__u32 sdb_offset;
	__aligned_u64 sdb;		/* mmap() offsets of the doorbell pages */
	__aligned_u64 rdb;
	__aligned_u64 cdb;
};

#endif
