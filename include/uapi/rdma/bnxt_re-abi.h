/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR Linux-OpenIB */
/*
 * The interface between bnxt_re and its rdma-core provider. The structures
 * have only ever grown at their ends, so either side may use a shorter one.
 *
 * Broadcom designed this ABI. This file restates its names, values and layouts
 * from Linux's header of the same name, in which Broadcom (Broadcom Limited
 * and/or its subsidiaries) holds the copyright, dated 2016-2017.
 */
#ifndef __BNXT_RE_UVERBS_ABI_H__
#define __BNXT_RE_UVERBS_ABI_H__

#include <linux/types.h>
#include <rdma/ib_user_ioctl_cmds.h>

#define BNXT_RE_ABI_VERSION	1

/* Contexts */

enum {
	/* The provider can use queues of any depth. */
	BNXT_RE_COMP_MASK_REQ_UCNTX_POW2_SUPPORT	= 1 << 0,
	BNXT_RE_COMP_MASK_REQ_UCNTX_VAR_WQE_SUPPORT	= 1 << 1,
};

struct bnxt_re_uctx_req {
	__aligned_u64 comp_mask;
};

enum {
	BNXT_RE_UCNTX_CMASK_HAVE_CCTX		= 1 << 0,
	BNXT_RE_UCNTX_CMASK_HAVE_MODE		= 1 << 1,
	BNXT_RE_UCNTX_CMASK_WC_DPI_ENABLED	= 1 << 2,
	BNXT_RE_UCNTX_CMASK_DBR_PACING_ENABLED	= 1 << 3,
	BNXT_RE_UCNTX_CMASK_POW2_DISABLED	= 1 << 4,
	BNXT_RE_UCNTX_CMASK_MSN_TABLE_ENABLED	= 1 << 6,
	BNXT_RE_UCNTX_CMASK_QP_RATE_LIMIT_ENABLED	= 1 << 7,
	/* A CQ's or SRQ's handle may name its toggle page. */
	BNXT_RE_UCNTX_CMASK_TOGGLE_MEM_UOBJ_SUPPORT	= 1 << 22,
};

enum bnxt_re_wqe_mode {
	BNXT_QPLIB_WQE_MODE_STATIC,
	BNXT_QPLIB_WQE_MODE_VARIABLE,
	BNXT_QPLIB_WQE_MODE_INVALID,
};

/* The fields of chip_id0. */
#define BNXT_RE_CHIP_ID0_CHIP_NUM_SFT	0
#define BNXT_RE_CHIP_ID0_CHIP_REV_SFT	16
#define BNXT_RE_CHIP_ID0_CHIP_MET_SFT	24

struct bnxt_re_uctx_resp {
	__u32 dev_id;
	__u32 max_qp;
	__u32 pg_size;
	__u32 cqe_sz;
	__u32 max_cqd;
	__u32 rsvd;
	__aligned_u64 comp_mask;
	__u32 chip_id0;
	__u32 chip_id1;
	__u32 mode;		/* enum bnxt_re_wqe_mode */
	__u32 rsvd1;
};

/* The page at mmap offset 0 holds the id of the newest address handle. */
enum bnxt_re_shpg_offt {
	BNXT_RE_BEG_RESV_OFFT	= 0,
	BNXT_RE_AVID_OFFT	= 0x10,
	BNXT_RE_AVID_SIZE	= 4,
	BNXT_RE_END_RESV_OFFT	= 0xff0,
};

/* Rates are in kbit/s. All is zero if the adapter cannot limit them. */
struct bnxt_re_packet_pacing_caps {
	__u32 qp_rate_limit_min;
	__u32 qp_rate_limit_max;
	__u32 supported_qpts;	/* a bit for each QP type */
	__u32 reserved;
};

struct bnxt_re_query_device_ex_resp {
	struct bnxt_re_packet_pacing_caps packet_pacing_caps;
};

/* Verbs objects */

/* This is packed because it follows a 4-byte response of the core without padding. */
struct bnxt_re_pd_resp {
	__u32 pdid;
	__u32 dpi;
	__u64 dbr;		/* mmap offset of the doorbell page */
} __attribute__((packed, aligned(4)));

enum bnxt_re_req_cq_mask {
	/* The ring has exactly as many entries as the request names. */
	BNXT_RE_CQ_FIXED_NUM_CQE_ENABLE	= 1 << 0,
};

struct bnxt_re_cq_req {
	__aligned_u64 cq_va;
	__aligned_u64 cq_handle;
	__aligned_u64 comp_mask;
};

enum bnxt_re_resp_cq_mask {
	BNXT_RE_CQ_TOGGLE_PAGE_SUPPORT	= 1 << 0,
};

struct bnxt_re_cq_resp {
	__u32 cqid;
	__u32 tail;
	__u32 phase;
	__u32 rsvd;
	__aligned_u64 comp_mask;
};

struct bnxt_re_resize_cq_req {
	__aligned_u64 cq_va;
};

enum bnxt_re_qp_mask {
	/* The RQ has exactly as many entries as the request names. */
	BNXT_RE_QP_REQ_MASK_FIXED_QUE_ATTR	= 1 << 0,
};

struct bnxt_re_qp_req {
	__aligned_u64 qpsva;
	__aligned_u64 qprva;
	__aligned_u64 qp_handle;
	__aligned_u64 comp_mask;	/* rdma-core 56 leaves it uninitialised */
	__u32 sq_slots;			/* with variable-size entries only */
	__u32 sq_npsn;			/* entries of the PSN or MSN table */
};

struct bnxt_re_qp_resp {
	__u32 qpid;
	__u32 rsvd;
};

struct bnxt_re_srq_req {
	__aligned_u64 srqva;
	__aligned_u64 srq_handle;
};

enum bnxt_re_srq_mask {
	BNXT_RE_SRQ_TOGGLE_PAGE_SUPPORT	= 1 << 0,
};

struct bnxt_re_srq_resp {
	__u32 srqid;
	__u32 rsvd;
	__aligned_u64 comp_mask;
};

/* The driver's own objects and methods */

enum bnxt_re_objects {
	BNXT_RE_OBJECT_ALLOC_PAGE = (1U << UVERBS_ID_NS_SHIFT),
	BNXT_RE_OBJECT_NOTIFY_DRV,
	BNXT_RE_OBJECT_GET_TOGGLE_MEM,
	BNXT_RE_OBJECT_DBR,
	BNXT_RE_OBJECT_DEFAULT_DBR,
};

enum bnxt_re_alloc_page_methods {
	BNXT_RE_METHOD_ALLOC_PAGE = (1U << UVERBS_ID_NS_SHIFT),
	BNXT_RE_METHOD_DESTROY_PAGE,
};

enum bnxt_re_alloc_page_type {
	BNXT_RE_ALLOC_WC_PAGE,		/* for pushing work requests */
	BNXT_RE_ALLOC_DBR_BAR_PAGE,	/* holds the doorbell FIFO's register */
	BNXT_RE_ALLOC_DBR_PAGE,		/* holds struct bnxt_re_pacing_page */
};

enum bnxt_re_var_alloc_page_attrs {
	BNXT_RE_ALLOC_PAGE_HANDLE = (1U << UVERBS_ID_NS_SHIFT),
	BNXT_RE_ALLOC_PAGE_TYPE,
	BNXT_RE_ALLOC_PAGE_DPI,
	BNXT_RE_ALLOC_PAGE_MMAP_OFFSET,
	BNXT_RE_ALLOC_PAGE_MMAP_LENGTH,
};

enum bnxt_re_alloc_page_attrs {
	BNXT_RE_DESTROY_PAGE_HANDLE = (1U << UVERBS_ID_NS_SHIFT),
};

/*
 * Before a doorbell, with a chance of do_pacing in 65536, the provider waits
 * until the FIFO holds no more than pacing_th entries. Above alarm_th it calls
 * BNXT_RE_METHOD_NOTIFY_DRV too. Linux keeps this layout outside its user
 * header, as struct bnxt_qplib_db_pacing_data in qplib_res.h.
 */
struct bnxt_re_pacing_page {
	__u32 do_pacing;
	__u32 pacing_th;
	__u32 alarm_th;
	__u32 fifo_max_depth;
	__u32 fifo_room_mask;
	__u32 fifo_room_shift;
	__u32 grc_reg_offset;
	__u32 dev_err_state;
};

enum bnxt_re_notify_drv_methods {
	BNXT_RE_METHOD_NOTIFY_DRV = (1U << UVERBS_ID_NS_SHIFT),
};

enum bnxt_re_toggle_mem_methods {
	BNXT_RE_METHOD_GET_TOGGLE_MEM = (1U << UVERBS_ID_NS_SHIFT),
	BNXT_RE_METHOD_RELEASE_TOGGLE_MEM,
};

enum bnxt_re_get_toggle_mem_type {
	BNXT_RE_CQ_TOGGLE_MEM,
	BNXT_RE_SRQ_TOGGLE_MEM,
};

enum bnxt_re_var_toggle_mem_attrs {
	BNXT_RE_TOGGLE_MEM_HANDLE = (1U << UVERBS_ID_NS_SHIFT),
	BNXT_RE_TOGGLE_MEM_TYPE,
	BNXT_RE_TOGGLE_MEM_RES_ID,
	BNXT_RE_TOGGLE_MEM_MMAP_PAGE,
	BNXT_RE_TOGGLE_MEM_MMAP_OFFSET,
	BNXT_RE_TOGGLE_MEM_MMAP_LENGTH,
	/* One of these takes the place of the type and the id. */
	BNXT_RE_TOGGLE_MEM_CQ_HANDLE,
	BNXT_RE_TOGGLE_MEM_SRQ_HANDLE,
};

enum bnxt_re_toggle_mem_attrs {
	BNXT_RE_RELEASE_TOGGLE_MEM_HANDLE = (1U << UVERBS_ID_NS_SHIFT),
};

/* A doorbell region is one more doorbell page, which QPs can be tied to. */
struct bnxt_re_db_region {
	__u32 dpi;
	__u32 reserved;
	__aligned_u64 reserved2;
};

enum bnxt_re_obj_dpi_methods {
	BNXT_RE_METHOD_DBR_ALLOC = (1U << UVERBS_ID_NS_SHIFT),
	BNXT_RE_METHOD_DBR_FREE,
	BNXT_RE_METHOD_GET_DEFAULT_DBR,
};

enum bnxt_re_obj_dbr_alloc_attrs {
	BNXT_RE_ALLOC_DBR_HANDLE = (1U << UVERBS_ID_NS_SHIFT),
	BNXT_RE_ALLOC_DBR_ATTR,		/* struct bnxt_re_db_region */
	BNXT_RE_ALLOC_DBR_OFFSET,	/* for mmap */
};

enum bnxt_re_obj_dbr_free_attrs {
	BNXT_RE_FREE_DBR_HANDLE = (1U << UVERBS_ID_NS_SHIFT),
};

enum bnxt_re_obj_default_dbr_attrs {
	BNXT_RE_DEFAULT_DBR_ATTR = (1U << UVERBS_ID_NS_SHIFT),
};

enum bnxt_re_create_qp_attrs {
	BNXT_RE_CREATE_QP_ATTR_DBR_HANDLE = UVERBS_ATTR_UHW_OUT + 1,
};

#endif
