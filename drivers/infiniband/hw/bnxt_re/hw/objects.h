/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The commands that create, change and query verbs objects. A member named
 * "table" is the address of a page table's root, and "levels" is that table's
 * depth. With no levels, the address is that of the only page.
 *
 * The comment beside each definition, or above it where there is no room, names
 * its counterpart in Broadcom's roce_hsi.h and qplib_*.h, as of Linux 7.3.
 * Where the values differ, it is an expression that gives ours. A bare member
 * name belongs to the counterpart of the enclosing struct.
 */
#ifndef BNXT_RE_HW_OBJECTS_H
#define BNXT_RE_HW_OBJECTS_H

#include <linux/if_ether.h>

#include "cmd.h"

/* An AH, a QP's path and a datagram's completion all give the network header by these numbers. */
enum bnxt_re_network {
	BNXT_RE_NET_V1		= 0,	/* CMDQ_CREATE_AH_TYPE_V1 */
	BNXT_RE_NET_IPV4	= 2,	/* CMDQ_CREATE_AH_TYPE_V2IPV4 */
	BNXT_RE_NET_IPV6	= 3,	/* CMDQ_CREATE_AH_TYPE_V2IPV6 */
};

struct bnxt_re_gid_source {		/* in struct cmdq_add_gid and struct cmdq_modify_gid */
	u8 reversed_gid[16];		/* gid */
	__le16 mac[ETH_ALEN / 2];	/* src_mac */
	__le16 vlan;			/* vlan */
};

struct bnxt_re_cmd_add_gid {		/* struct cmdq_add_gid */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	struct bnxt_re_gid_source source;
	__le16 rsvd0;
	__le16 stats;			/* stats_ctx */
	__le32 rsvd1;
};

static_assert(sizeof(struct bnxt_re_cmd_add_gid) == 48);

struct bnxt_re_cmd_modify_gid {		/* struct cmdq_modify_gid */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	struct bnxt_re_gid_source source;
	__le16 rsvd0;
	__le16 id;			/* gid_index */
	__le32 rsvd1;
};

static_assert(sizeof(struct bnxt_re_cmd_modify_gid) == 48);

/* CMDQ_ADD_GID_VLAN_VLAN_EN | CMDQ_ADD_GID_VLAN_TPID_TPID_8100 */
#define BNXT_RE_GID_VLAN_8021Q		(BIT(15) | BIT(12))
#define BNXT_RE_GID_STATS_VALID		BIT(15)	/* CMDQ_ADD_GID_STATS_CTX_STATS_CTX_VALID */
/* No GID has this id, so it marks an entry that the firmware does not hold. */
#define BNXT_RE_NO_GID			0xffff	/* unnamed in bnxt_qplib_del_sgid() */

struct bnxt_re_cmd_create_ah {		/* struct cmdq_create_ah */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	__le64 rsvd0;
	u8 dgid[16];			/* dgid */
	u8 network;			/* type */
	u8 hop_limit;			/* hop_limit */
	__le16 sgid;			/* sgid_index */
	__le32 flow;			/* dest_vlan_id_flow_label */
	__le32 pd;			/* pd_id */
	__le32 rsvd1;
	u8 dmac[ETH_ALEN];		/* dest_mac */
	u8 traffic_class;		/* traffic_class */
	u8 rsvd2;
};

static_assert(sizeof(struct bnxt_re_cmd_create_ah) == 64);

/* These are the parts of @flow. The driver sets every bit of the VLAN id. */
#define BNXT_RE_AH_FLOW_LABEL		GENMASK(19, 0)	/* CMDQ_CREATE_AH_FLOW_LABEL_MASK */
#define BNXT_RE_AH_ANY_VLAN		GENMASK(31, 20)	/* CMDQ_CREATE_AH_DEST_VLAN_ID_MASK */

enum bnxt_re_key_kind {
	BNXT_RE_KEY_USER_MR	= 0,	/* CMDQ_ALLOCATE_MRW_MRW_FLAGS_MR */
	BNXT_RE_KEY_KERNEL_MR	= 1,	/* CMDQ_ALLOCATE_MRW_MRW_FLAGS_PMR */
	BNXT_RE_KEY_WINDOW	= 2,	/* CMDQ_ALLOCATE_MRW_MRW_FLAGS_MW_TYPE1 */
	BNXT_RE_KEY_WINDOW_2B	= 4,	/* CMDQ_ALLOCATE_MRW_MRW_FLAGS_MW_TYPE2B */
};

/* With this in ALLOC_KEY's @flags, a registration or a bind may change the key's low byte. */
#define BNXT_RE_KEY_RENEWABLE		BIT(5)	/* CMDQ_ALLOCATE_MRW_ACCESS_CONSUMER_OWNED_KEY */
/* With this local key, the adapter takes an SGE's address as a DMA address. */
#define BNXT_RE_DMA_LKEY		0xffffffff	/* BNXT_QPLIB_RSVD_LKEY */

struct bnxt_re_cmd_alloc_key {		/* struct cmdq_allocate_mrw */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	__le64 handle;			/* mrw_handle */
	u8 kind;			/* mrw_flags */
	u8 flags;			/* access */
	__le16 rsvd;
	__le32 pd;			/* pd_id */
};

static_assert(sizeof(struct bnxt_re_cmd_alloc_key) == 32);

struct bnxt_re_cmd_free_key {		/* struct cmdq_deallocate_key */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	u8 kind;			/* mrw_flags */
	u8 rsvd[3];
	__le32 key;			/* key */
};

static_assert(sizeof(struct bnxt_re_cmd_free_key) == 24);

struct bnxt_re_cmd_register_mr {	/* struct cmdq_register_mr */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	u8 geometry;			/* log2_pg_size_lvl */
	u8 access;			/* access */
	__le16 table_page_shift;	/* log2_pbl_pg_size */
	__le32 key_or_pd;		/* key */
	__le64 table;			/* pbl */
	__le64 iova;			/* va */
	__le64 length;			/* mr_size */
	__le64 rsvd;
};

static_assert(sizeof(struct bnxt_re_cmd_register_mr) == 56);

/* These flags go in the header. With the first, @key_or_pd is a PD and the reply has a new key. */
#define BNXT_RE_MR_NEW_KEY		BIT(0)		/* CMDQ_REGISTER_MR_FLAGS_ALLOC_MR */
#define BNXT_RE_MR_RELAXED_ORDER	BIT(2)		/* CMDQ_REGISTER_MR_FLAGS_ENABLE_RO */

/* These are the parts of @geometry. */
#define BNXT_RE_MR_LEVELS		GENMASK(1, 0)	/* CMDQ_REGISTER_MR_LVL_MASK */
#define BNXT_RE_MR_PAGE_SHIFT		GENMASK(6, 2)	/* CMDQ_REGISTER_MR_LOG2_PG_SIZE_MASK */

#define BNXT_RE_ACCESS_LOCAL_WRITE	BIT(0)	/* CMDQ_REGISTER_MR_ACCESS_LOCAL_WRITE */
#define BNXT_RE_ACCESS_READ		BIT(1)	/* CMDQ_REGISTER_MR_ACCESS_REMOTE_READ */
#define BNXT_RE_ACCESS_WRITE		BIT(2)	/* CMDQ_REGISTER_MR_ACCESS_REMOTE_WRITE */
#define BNXT_RE_ACCESS_ATOMIC		BIT(3)	/* CMDQ_REGISTER_MR_ACCESS_REMOTE_ATOMIC */
#define BNXT_RE_ACCESS_BIND		BIT(4)	/* CMDQ_REGISTER_MR_ACCESS_MW_BIND */
#define BNXT_RE_ACCESS_ZERO_BASED	BIT(5)	/* CMDQ_REGISTER_MR_ACCESS_ZERO_BASED */

struct bnxt_re_cmd_create_cq {		/* struct cmdq_create_cq */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	__le64 handle;			/* cq_handle */
	__le32 levels;			/* pg_size_lvl */
	__le32 nq;			/* cq_fco_cnq_id */
	__le32 doorbell_page;		/* dpi */
	__le32 entries;			/* cq_size */
	__le64 table;			/* pbl */
	__le32 rsvd0;
	__le32 coalescing;		/* coalescing */
	__le64 rsvd1;
};

static_assert(sizeof(struct bnxt_re_cmd_create_cq) == 64);

/* With this flag in the header, @coalescing is valid. Its parts and their limits follow. */
#define BNXT_RE_CQ_COALESCE		BIT(3)		/* CMDQ_CREATE_CQ_FLAGS_COALESCING_VALID */
#define BNXT_RE_COALESCE_TIME		GENMASK(8, 0)	/* CMDQ_CREATE_CQ_BUF_MAXTIME_MASK */
#define BNXT_RE_COALESCE_ENTRIES	GENMASK(13, 9)	/* CMDQ_CREATE_CQ_NORMAL_MAXBUF_MASK */
#define BNXT_RE_COALESCE_BUSY_ENTRIES	GENMASK(18, 14)	/* CMDQ_CREATE_CQ_DURING_MAXBUF_MASK */
#define BNXT_RE_COALESCE_IDLE_MODE	BIT(19)		/* CMDQ_CREATE_CQ_ENABLE_RING_IDLE_MODE */
#define BNXT_RE_COALESCE_MAX_TIME	447		/* BNXT_QPLIB_CQ_COAL_MAX_BUF_MAXTIME */
/* BNXT_QPLIB_CQ_COAL_MAX_NORMAL_MAXBUF, BNXT_QPLIB_CQ_COAL_MAX_DURING_MAXBUF */
#define BNXT_RE_COALESCE_MAX_ENTRIES	31

struct bnxt_re_cmd_resize_cq {		/* struct cmdq_resize_cq */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	__le32 id;			/* cq_cid */
	__le32 geometry;		/* new_cq_size_pg_size_lvl */
	__le64 table;			/* new_pbl */
	__le64 rsvd;
};

static_assert(sizeof(struct bnxt_re_cmd_resize_cq) == 40);

/* These are the parts of @geometry. */
#define BNXT_RE_RESIZE_LEVELS		GENMASK(1, 0)	/* CMDQ_RESIZE_CQ_LVL_MASK */
#define BNXT_RE_RESIZE_ENTRIES		GENMASK(28, 5)	/* CMDQ_RESIZE_CQ_NEW_CQ_SIZE_MASK */

struct bnxt_re_cmd_create_srq {		/* struct cmdq_create_srq */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	__le64 handle;			/* srq_handle */
	__le16 levels;			/* pg_size_lvl */
	__le16 nq;			/* eventq_id */
	__le16 entries;			/* srq_size */
	__le16 rsvd0;
	__le32 doorbell_page;		/* dpi */
	__le32 pd;			/* pd_id */
	__le64 table;			/* pbl */
	__le64 rsvd1;
};

static_assert(sizeof(struct bnxt_re_cmd_create_srq) == 56);

struct bnxt_re_srq_answer {	/* struct creq_query_srq_resp_sb */
	u8 rsvd0[12];
	__le16 limit;		/* srq_limit */
	u8 rsvd1[18];
};

static_assert(sizeof(struct bnxt_re_srq_answer) == 32);

enum bnxt_re_qp_type {
	BNXT_RE_QPT_RAW_GSI	= 1,	/* CMDQ_CREATE_QP1_TYPE_GSI */
	BNXT_RE_QPT_RC		= 2,	/* CMDQ_CREATE_QP_TYPE_RC */
	BNXT_RE_QPT_UD		= 4,	/* CMDQ_CREATE_QP_TYPE_UD */
	BNXT_RE_QPT_ETHERNET	= 6,	/* CMDQ_CREATE_QP_TYPE_RAW_ETHERTYPE */
	BNXT_RE_QPT_GSI		= 7,	/* CMDQ_CREATE_QP_TYPE_GSI */
};

/* CREATE_QP1 has the same format, but ends before @reads_in. */
struct bnxt_re_cmd_create_qp {		/* struct cmdq_create_qp, struct cmdq_create_qp1 */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	__le64 handle;			/* qp_handle */
	__le32 flags;			/* qp_flags */
	u8 type;			/* type */
	u8 sq_levels;			/* sq_pg_size_sq_lvl */
	u8 rq_levels;			/* rq_pg_size_rq_lvl */
	u8 rsvd0;
	__le32 doorbell_page;		/* dpi */
	__le32 sq_entries;		/* sq_size */
	__le32 rq_entries;		/* rq_size */
	__le16 sq_sges;			/* sq_fwo_sq_sge */
	__le16 rq_sges;			/* rq_fwo_rq_sge */
	__le32 send_cq;			/* scq_cid */
	__le32 recv_cq;			/* rcq_cid */
	__le32 srq;			/* srq_cid */
	__le32 pd;			/* pd_id */
	__le64 sq_table;		/* sq_pbl */
	__le64 rq_table;		/* rq_pbl */
	__le64 reads_in;		/* irrq_addr */
	__le64 reads_out;		/* orrq_addr */
	__le64 rsvd1;
};

static_assert(sizeof(struct bnxt_re_cmd_create_qp) == 104);

/* These are bits of @flags. */
#define BNXT_RE_QP_HAS_SRQ		BIT(0)	/* CMDQ_CREATE_QP_QP_FLAGS_SRQ_USED */
#define BNXT_RE_QP_SIGNAL_ALL		BIT(1)	/* CMDQ_CREATE_QP_QP_FLAGS_FORCE_COMPLETION */
#define BNXT_RE_QP_DMA_LKEY		BIT(2)	/* CMDQ_CREATE_QP_QP_FLAGS_RESERVED_LKEY_ENABLE */
#define BNXT_RE_QP_FAST_REG		BIT(3)	/* CMDQ_CREATE_QP_QP_FLAGS_FR_PMR_ENABLED */
/* CMDQ_CREATE_QP_QP_FLAGS_VARIABLE_SIZED_WQE_ENABLED */
#define BNXT_RE_QP_VARIABLE_WQES	BIT(4)
#define BNXT_RE_QP_TRAFFIC_STATS	BIT(7)	/* CMDQ_CREATE_QP_QP_FLAGS_EXT_STATS_ENABLED */

/*
 * The adapter tracks an RC QP's reads and atomics in two rings in host memory,
 * one for those that it sends and one for those that it serves. An entry has
 * this many bytes, and a ring for n requests at a time needs the number of
 * entries below.
 *
 * BNXT_QPLIB_MAX_ORRQE_ENTRY_SIZE, BNXT_QPLIB_MAX_IRRQE_ENTRY_SIZE
 */
#define BNXT_RE_READ_ENTRY		32
#define BNXT_RE_READS_OUT_ENTRIES(n)	((n) + 1)	/* ORD_LIMIT_TO_ORRQ_SLOTS(n) */
#define BNXT_RE_READS_IN_ENTRIES(n)	(2 * (n) + 2)	/* IRD_LIMIT_TO_IRRQ_SLOTS(n) */
#define BNXT_RE_MAX_READS		126		/* BNXT_QPLIB_MAX_OUT_RD_ATOM */

struct bnxt_re_cmd_modify_qp {		/* struct cmdq_modify_qp */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	__le32 mask;			/* modify_mask */
	__le32 id;			/* qp_cid */
	u8 state;			/* network_type_en_sqd_async_notify_new_state */
	/*
	 * P4 takes the BNXT_RE_ACCESS_* bits. From P5 on, the bits for remote
	 * read and remote write are exchanged, and equal IB_ACCESS_*.
	 */
	u8 access;			/* access */
	__le16 pkey;			/* pkey */
	__le32 qkey;			/* qkey */
	u8 dgid[16];			/* dgid */
	__le32 flow_label;		/* flow_label */
	__le16 sgid;			/* sgid_index */
	u8 hop_limit;			/* hop_limit */
	u8 dscp;			/* traffic_class */
	u8 dmac[ETH_ALEN];		/* dest_mac */
	u8 tos;				/* tos_dscp_tos_ecn */
	u8 mtu;				/* path_mtu_pingpong_push_enable */
	u8 timeout;			/* timeout */
	u8 retries;			/* retry_cnt */
	u8 rnr_retries;			/* rnr_retry */
	u8 rnr_timer;			/* min_rnr_timer */
	__le32 rq_psn;			/* rq_psn */
	__le32 sq_psn;			/* sq_psn */
	u8 reads_out;			/* max_rd_atomic */
	u8 reads_in;			/* max_dest_rd_atomic */
	__le16 rsvd1;
	__le32 sq_slots;		/* sq_size */
	__le32 rq_slots;		/* rq_size */
	__le16 sq_sges;			/* sq_sge */
	__le16 rq_sges;			/* rq_sge */
	__le32 inline_bytes;		/* max_inline_data */
	__le32 dest_qp;			/* dest_qp_id */
	u8 rsvd2[10];
	__le16 vlan_tci;		/* vlan_pcp_vlan_dei_vlan_id */
	u8 rsvd3[16];
	__le32 mask2;			/* ext_modify_mask */
	u8 rsvd4[8];
	/* The rate is in kbit/s, and 0 means no limit. */
	__le32 rate;			/* rate_limit */
};

static_assert(sizeof(struct bnxt_re_cmd_modify_qp) == 144);

/* These bits of @mask say which attributes the command sets. */
#define BNXT_RE_SET_STATE		BIT(0)	/* CMDQ_MODIFY_QP_MODIFY_MASK_STATE */
#define BNXT_RE_SET_SQD_EVENT		BIT(1)	/* CMDQ_MODIFY_QP_MODIFY_MASK_EN_SQD_ASYNC_NOTIFY */
#define BNXT_RE_SET_ACCESS		BIT(2)	/* CMDQ_MODIFY_QP_MODIFY_MASK_ACCESS */
#define BNXT_RE_SET_PKEY		BIT(3)	/* CMDQ_MODIFY_QP_MODIFY_MASK_PKEY */
#define BNXT_RE_SET_QKEY		BIT(4)	/* CMDQ_MODIFY_QP_MODIFY_MASK_QKEY */
#define BNXT_RE_SET_SGID		BIT(7)	/* CMDQ_MODIFY_QP_MODIFY_MASK_SGID_INDEX */
/*
 * CMDQ_MODIFY_QP_MODIFY_MASK_DGID | CMDQ_MODIFY_QP_MODIFY_MASK_FLOW_LABEL |
 * CMDQ_MODIFY_QP_MODIFY_MASK_SGID_INDEX | CMDQ_MODIFY_QP_MODIFY_MASK_HOP_LIMIT |
 * CMDQ_MODIFY_QP_MODIFY_MASK_TRAFFIC_CLASS | CMDQ_MODIFY_QP_MODIFY_MASK_DEST_MAC
 */
#define BNXT_RE_SET_PATH		GENMASK(10, 5)
#define BNXT_RE_SET_MTU			BIT(12)	/* CMDQ_MODIFY_QP_MODIFY_MASK_PATH_MTU */
#define BNXT_RE_SET_TIMEOUT		BIT(13)	/* CMDQ_MODIFY_QP_MODIFY_MASK_TIMEOUT */
#define BNXT_RE_SET_RETRIES		BIT(14)	/* CMDQ_MODIFY_QP_MODIFY_MASK_RETRY_CNT */
#define BNXT_RE_SET_RNR_RETRIES		BIT(15)	/* CMDQ_MODIFY_QP_MODIFY_MASK_RNR_RETRY */
#define BNXT_RE_SET_RQ_PSN		BIT(16)	/* CMDQ_MODIFY_QP_MODIFY_MASK_RQ_PSN */
#define BNXT_RE_SET_READS_OUT		BIT(17)	/* CMDQ_MODIFY_QP_MODIFY_MASK_MAX_RD_ATOMIC */
#define BNXT_RE_SET_RNR_TIMER		BIT(18)	/* CMDQ_MODIFY_QP_MODIFY_MASK_MIN_RNR_TIMER */
#define BNXT_RE_SET_SQ_PSN		BIT(19)	/* CMDQ_MODIFY_QP_MODIFY_MASK_SQ_PSN */
#define BNXT_RE_SET_READS_IN		BIT(20)	/* CMDQ_MODIFY_QP_MODIFY_MASK_MAX_DEST_RD_ATOMIC */
#define BNXT_RE_SET_DEST_QP		BIT(26)	/* CMDQ_MODIFY_QP_MODIFY_MASK_DEST_QP_ID */
#define BNXT_RE_SET_VLAN		BIT(28)	/* CMDQ_MODIFY_QP_MODIFY_MASK_VLAN_ID */
#define BNXT_RE_SET_DSCP		BIT(31)	/* CMDQ_MODIFY_QP_MODIFY_MASK_TOS_DSCP */
/* This is a bit of @mask2. */
#define BNXT_RE_SET2_RATE		BIT(3) /* CMDQ_MODIFY_QP_EXT_MODIFY_MASK_RATE_LIMIT_VALID */

/*
 * These are the parts of @state. States are numbered as in enum ib_qp_state.
 *
 * CMDQ_MODIFY_QP_NEW_STATE_MASK, CREQ_QUERY_QP_RESP_SB_STATE_MASK
 */
#define BNXT_RE_QP_STATE		GENMASK(3, 0)
#define BNXT_RE_QP_SQD_EVENT		BIT(4)		/* CMDQ_MODIFY_QP_EN_SQD_ASYNC_NOTIFY */
#define BNXT_RE_QP_NETWORK		GENMASK(7, 6)	/* CMDQ_MODIFY_QP_NETWORK_TYPE_MASK */
/* This part of @mtu holds the value of enum ib_mtu less one. */
#define BNXT_RE_QP_MTU			GENMASK(7, 4)	/* CMDQ_MODIFY_QP_PATH_MTU_MASK */

struct bnxt_re_qp_answer {	/* struct creq_query_qp_resp_sb */
	u8 rsvd0[12];
	u8 state;		/* en_sqd_async_notify_state */
	u8 rsvd1[47];
	__le32 rq_psn;		/* rq_psn */
	__le32 sq_psn;		/* sq_psn */
	u8 rsvd2[36];
};

static_assert(sizeof(struct bnxt_re_qp_answer) == 104);

#endif
