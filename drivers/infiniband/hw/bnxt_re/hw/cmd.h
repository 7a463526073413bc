/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The header of every firmware command, and the commands that concern the RoCE
 * function as a whole. An answer is a block that the firmware writes to host
 * memory before it replies with an event; the vendor calls it a side buffer.
 *
 * The comment beside each definition, or above it where there is no room, names
 * its counterpart in Broadcom's roce_hsi.h, qplib_*.h and hsi.h, as of Linux
 * 7.3. Where the values differ, it is an expression that gives ours. A bare
 * member name belongs to the counterpart of the enclosing struct.
 */
#ifndef BNXT_RE_HW_CMD_H
#define BNXT_RE_HW_CMD_H

#include "regs.h"

enum bnxt_re_op {
	BNXT_RE_OP_CREATE_QP		= 0x01,	/* CMDQ_BASE_OPCODE_CREATE_QP */
	BNXT_RE_OP_DESTROY_QP		= 0x02,	/* CMDQ_BASE_OPCODE_DESTROY_QP */
	BNXT_RE_OP_MODIFY_QP		= 0x03,	/* CMDQ_BASE_OPCODE_MODIFY_QP */
	BNXT_RE_OP_QUERY_QP		= 0x04,	/* CMDQ_BASE_OPCODE_QUERY_QP */
	BNXT_RE_OP_CREATE_SRQ		= 0x05,	/* CMDQ_BASE_OPCODE_CREATE_SRQ */
	BNXT_RE_OP_DESTROY_SRQ		= 0x06,	/* CMDQ_BASE_OPCODE_DESTROY_SRQ */
	BNXT_RE_OP_QUERY_SRQ		= 0x08,	/* CMDQ_BASE_OPCODE_QUERY_SRQ */
	BNXT_RE_OP_CREATE_CQ		= 0x09,	/* CMDQ_BASE_OPCODE_CREATE_CQ */
	BNXT_RE_OP_DESTROY_CQ		= 0x0a,	/* CMDQ_BASE_OPCODE_DESTROY_CQ */
	BNXT_RE_OP_RESIZE_CQ		= 0x0c,	/* CMDQ_BASE_OPCODE_RESIZE_CQ */
	BNXT_RE_OP_ALLOC_KEY		= 0x0d,	/* CMDQ_BASE_OPCODE_ALLOCATE_MRW */
	BNXT_RE_OP_FREE_KEY		= 0x0e,	/* CMDQ_BASE_OPCODE_DEALLOCATE_KEY */
	BNXT_RE_OP_REGISTER_MR		= 0x0f,	/* CMDQ_BASE_OPCODE_REGISTER_MR */
	BNXT_RE_OP_ADD_GID		= 0x11,	/* CMDQ_BASE_OPCODE_ADD_GID */
	BNXT_RE_OP_DELETE_GID		= 0x12,	/* CMDQ_BASE_OPCODE_DELETE_GID */
	BNXT_RE_OP_CREATE_QP1		= 0x13,	/* CMDQ_BASE_OPCODE_CREATE_QP1 */
	BNXT_RE_OP_CREATE_AH		= 0x15,	/* CMDQ_BASE_OPCODE_CREATE_AH */
	BNXT_RE_OP_DESTROY_AH		= 0x16,	/* CMDQ_BASE_OPCODE_DESTROY_AH */
	BNXT_RE_OP_MODIFY_GID		= 0x17,	/* CMDQ_BASE_OPCODE_MODIFY_GID */
	BNXT_RE_OP_START		= 0x80,	/* CMDQ_BASE_OPCODE_INITIALIZE_FW */
	BNXT_RE_OP_STOP			= 0x81,	/* CMDQ_BASE_OPCODE_DEINITIALIZE_FW */
	BNXT_RE_OP_QUERY_LIMITS		= 0x83,	/* CMDQ_BASE_OPCODE_QUERY_FUNC */
	BNXT_RE_OP_SHARE_RESOURCES	= 0x84,	/* CMDQ_BASE_OPCODE_SET_FUNC_RESOURCES */
	BNXT_RE_OP_READ_CONTEXT		= 0x85,	/* CMDQ_BASE_OPCODE_READ_CONTEXT */
	BNXT_RE_OP_QUERY_VERSION	= 0x8b,	/* CMDQ_BASE_OPCODE_QUERY_VERSION */
	BNXT_RE_OP_MODIFY_CC		= 0x8c,	/* CMDQ_BASE_OPCODE_MODIFY_ROCE_CC */
	BNXT_RE_OP_QUERY_CC		= 0x8d,	/* CMDQ_BASE_OPCODE_QUERY_ROCE_CC */
	BNXT_RE_OP_QUERY_ERRORS		= 0x8e,	/* CMDQ_BASE_OPCODE_QUERY_ROCE_STATS */
	BNXT_RE_OP_AGGREGATE		= 0x8f,	/* CMDQ_BASE_OPCODE_SET_LINK_AGGR_MODE */
	BNXT_RE_OP_QUERY_TRAFFIC	= 0x92,	/* CMDQ_BASE_OPCODE_QUERY_ROCE_STATS_EXT */
	BNXT_RE_OP_MIRROR		= 0x99,	/* CMDQ_BASE_OPCODE_ROCE_MIRROR_CFG */
};

/* Commands, answers and work requests are measured in slots of this many bytes. */
#define BNXT_RE_SLOT			16	/* BNXT_QPLIB_CMDQE_UNITS */

struct bnxt_re_cmd_hdr {	/* struct cmdq_base */
	u8 op;			/* opcode */
	u8 slots;		/* cmd_size */
	__le16 flags;		/* flags */
	__le16 cookie;		/* cookie */
	u8 answer_slots;	/* resp_size */
	u8 qp_type;		/* cmdq_modify_qp.qp_type */
	__le64 answer_addr;	/* resp_addr */
};

static_assert(sizeof(struct bnxt_re_cmd_hdr) == 16);

/* The reply repeats the cookie. Its top bit marks a command whose sender polls for the reply. */
#define BNXT_RE_COOKIE			GENMASK(12, 0)	/* RCFW_MAX_COOKIE_VALUE */
#define BNXT_RE_COOKIE_POLLED		BIT(15)		/* RCFW_CMD_IS_BLOCKING */

/*
 * Every command that only names an object has this format.
 *
 * struct cmdq_destroy_qp, struct cmdq_query_qp, struct cmdq_destroy_cq,
 * struct cmdq_destroy_srq, struct cmdq_query_srq, struct cmdq_destroy_ah,
 * struct cmdq_delete_gid
 */
struct bnxt_re_cmd_object {
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	__le32 id;			/* qp_cid or cq_cid or srq_cid or ah_cid or gid_index */
	__le32 rsvd;
};

static_assert(sizeof(struct bnxt_re_cmd_object) == 24);

/* A P4 physical function keeps these context tables in host memory. */
enum bnxt_re_table {
	BNXT_RE_TABLE_QP,		/* cmdq_initialize_fw.qpc_page_dir */
	BNXT_RE_TABLE_MR,		/* cmdq_initialize_fw.mrw_page_dir */
	BNXT_RE_TABLE_SRQ,		/* cmdq_initialize_fw.srq_page_dir */
	BNXT_RE_TABLE_CQ,		/* cmdq_initialize_fw.cq_page_dir */
	BNXT_RE_TABLE_SCHEDULER,	/* cmdq_initialize_fw.tqm_page_dir */
	BNXT_RE_TABLE_TIMER,		/* cmdq_initialize_fw.tim_page_dir */
	BNXT_RE_TABLES			/* no counterpart */
};

/* The first four tables hold the kinds of object that struct bnxt_re_resources counts. */
#define BNXT_RE_COUNTED			4	/* no counterpart */

/*
 * Each object takes this many bytes of its table. The timer table has an entry
 * for each QP.
 *
 * roundup_pow_of_two(BNXT_QPLIB_MAX_QP_CTX_ENTRY_SIZE)
 */
#define BNXT_RE_QP_CONTEXT		512
#define BNXT_RE_MR_CONTEXT		128	/* BNXT_QPLIB_MAX_MRW_CTX_ENTRY_SIZE */
#define BNXT_RE_SRQ_CONTEXT		64	/* BNXT_QPLIB_MAX_SRQ_CTX_ENTRY_SIZE */
#define BNXT_RE_CQ_CONTEXT		64	/* BNXT_QPLIB_MAX_CQ_CTX_ENTRY_SIZE */
#define BNXT_RE_TIMER_CONTEXT		16	/* unnamed in bnxt_qplib_alloc_hwctx() */
/* The scheduler's table points to this many rings, and keeps a stride of entries for each. */
#define BNXT_RE_SCHEDULER_RINGS		48	/* MAX_TQM_ALLOC_REQ */
#define BNXT_RE_SCHEDULER_STRIDE	8	/* MAX_TQM_ALLOC_BLK_SIZE */

/* START and SHARE_RESOURCES both end with these counts. */
struct bnxt_re_resources {	/* the end of struct cmdq_set_func_resources */
	/* number_of_qp, number_of_mrw, number_of_srq, number_of_cq */
	__le32 total[BNXT_RE_COUNTED];
	/* max_qp_per_vf, max_mrw_per_vf, max_srq_per_vf, max_cq_per_vf */
	__le32 per_vf[BNXT_RE_COUNTED];
	__le32 gids_per_vf;	/* max_gid_per_vf */
	__le32 stats_id;	/* stat_ctx_id */
};

struct bnxt_re_cmd_start {		/* struct cmdq_initialize_fw */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	/*
	 * qpc_pg_size_qpc_lvl, mrw_pg_size_mrw_lvl, srq_pg_size_srq_lvl, cq_pg_size_cq_lvl,
	 * tqm_pg_size_tqm_lvl, tim_pg_size_tim_lvl
	 */
	u8 levels[BNXT_RE_TABLES];
	__le16 doorbell_page_order;	/* log2_dbr_pg_size */
	/* qpc_page_dir, mrw_page_dir, srq_page_dir, cq_page_dir, tqm_page_dir, tim_page_dir */
	__le64 tables[BNXT_RE_TABLES];
	struct bnxt_re_resources res;	/* number_of_qp to stat_ctx_id */
};

static_assert(sizeof(struct bnxt_re_cmd_start) == 112);

/*
 * These flags go in the header of START.
 *
 * CMDQ_INITIALIZE_FW_FLAGS_HW_REQUESTER_RETX_SUPPORTED
 */
#define BNXT_RE_START_HW_RETRANSMIT	BIT(1)
/* CMDQ_INITIALIZE_FW_FLAGS_OPTIMIZE_MODIFY_QP_SUPPORTED */
#define BNXT_RE_START_FAST_MODIFY	BIT(3)
#define BNXT_RE_START_EN_MANAGES_VFS	BIT(4)	/* CMDQ_INITIALIZE_FW_FLAGS_L2_VF_RESOURCE_MGMT */
/* CMDQ_INITIALIZE_FW_FLAGS_MIRROR_ON_ROCE_SUPPORTED */
#define BNXT_RE_START_MIRROR		BIT(7)

struct bnxt_re_cmd_mirror {		/* struct cmdq_roce_mirror_cfg */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	u8 enable;			/* mirror_flags */
	u8 rsvd[7];
};

static_assert(sizeof(struct bnxt_re_cmd_mirror) == 24);

struct bnxt_re_cmd_share {		/* struct cmdq_set_func_resources */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	struct bnxt_re_resources res;	/* number_of_qp to stat_ctx_id */
};

static_assert(sizeof(struct bnxt_re_cmd_share) == 56);

struct bnxt_re_limits_answer {				/* struct creq_query_func_resp_sb */
	u8 rsvd0[16];
	__le32 qps;					/* max_qp */
	__le16 qp_depth;				/* max_qp_wr */
	__le16 caps;					/* dev_cap_flags */
	__le32 cqs;					/* max_cq */
	__le32 cq_depth;				/* max_cqe */
	u8 rsvd1[5];
	u8 srq_sges;					/* max_srq_sge */
	u8 reads_out;					/* max_qp_rd_atom */
	u8 reads_in;					/* max_qp_init_rd_atom */
	__le32 mrs;					/* max_mr */
	__le32 windows;					/* max_mw */
	__le32 raw_qps;					/* max_raw_eth_qp */
	__le32 ahs;					/* max_ah */
	u8 rsvd3[4];
	__le32 srq_depth;				/* max_srq_wr */
	u8 rsvd4[9];
	u8 l2_doorbell_pages;				/* l2_db_space_size */
	__le16 srqs;					/* max_srq */
	__le32 gids;					/* max_gid */
	u8 scheduler_bytes[BNXT_RE_SCHEDULER_RINGS];	/* tqm_alloc_reqs */
	__le32 doorbell_pages;				/* max_dpi */
	u8 variable_sges;				/* max_sge_var_wqe */
	u8 caps_ext;					/* dev_cap_ext_flags */
	u8 rsvd5[7];
	u8 caps1;					/* dev_cap_ext_flags_1 */
	__le16 caps2;					/* dev_cap_ext_flags_2 */
	u8 rsvd6[6];
	__le16 more_srqs;				/* max_srq_ext */
	u8 rsvd7[2];
	/* Both rates are in kbit/s. */
	__le16 min_rate;				/* rate_limit_min */
	__le32 max_rate;				/* rate_limit_max */
};

static_assert(sizeof(struct bnxt_re_limits_answer) == 160);

/* These are bits of @caps. */
#define BNXT_RE_CAP_TRAFFIC_STATS	BIT(4)	/* CREQ_QUERY_FUNC_RESP_SB_EXT_STATS */
#define BNXT_RE_CAP_ONE_STEP_MR		BIT(5)	/* CREQ_QUERY_FUNC_RESP_SB_MR_REGISTER_ALLOC */
#define BNXT_RE_CAP_CQE_V2		BIT(7)	/* CREQ_QUERY_FUNC_RESP_SB_CQE_V2 */
/* CREQ_QUERY_FUNC_RESP_SB_HW_REQUESTER_RETX_ENABLED */
#define BNXT_RE_CAP_HW_REQUESTER_RETX	BIT(9)
/* CREQ_QUERY_FUNC_RESP_SB_HW_RESPONDER_RETX_ENABLED */
#define BNXT_RE_CAP_HW_RESPONDER_RETX	BIT(10)
#define BNXT_RE_CAP_AGGREGATION		BIT(11)	/* CREQ_QUERY_FUNC_RESP_SB_LINK_AGGR_SUPPORTED */
/* CREQ_QUERY_FUNC_RESP_SB_LINK_AGGR_SUPPORTED_VALID */
#define BNXT_RE_CAP_AGGREGATION_KNOWN	BIT(12)

/*
 * These are bits of @caps2.
 *
 * CREQ_QUERY_FUNC_RESP_SB_OPTIMIZE_MODIFY_QP_SUPPORTED
 */
#define BNXT_RE_CAP2_FAST_MODIFY	BIT(0)
#define BNXT_RE_CAP2_CQ_COALESCING	BIT(2) /* CREQ_QUERY_FUNC_RESP_SB_CQ_COALESCING_SUPPORTED */
/* CREQ_QUERY_FUNC_RESP_SB_MEMORY_REGION_RO_SUPPORTED */
#define BNXT_RE_CAP2_RELAXED_ORDER	BIT(3)
/* CREQ_QUERY_FUNC_RESP_SB_REQ_RETRANSMISSION_SUPPORT_MASK */
#define BNXT_RE_CAP2_RETRANSMIT_TABLE	GENMASK(5, 4)
#define BNXT_RE_CAP2_MORE_SRQS		BIT(6)	/* CREQ_QUERY_FUNC_RESP_SB_MAX_SRQ_EXTENDED */
/* CREQ_QUERY_FUNC_RESP_SB_MODIFY_QP_RATE_LIMIT_SUPPORTED */
#define BNXT_RE_CAP2_RATE_LIMIT		BIT(10)
/* CREQ_QUERY_FUNC_RESP_SB_MIN_RNR_RTR_RTS_OPT_SUPPORTED */
#define BNXT_RE_CAP2_RNR_TIMER_AT_RTS	BIT(12)

/*
 * With this value in BNXT_RE_CAP2_RETRANSMIT_TABLE, an RC QP has an MSN table
 * (see wqe.h).
 *
 * CREQ_QUERY_FUNC_RESP_SB_REQ_RETRANSMISSION_SUPPORT_HOST_MSN_TABLE >> 4
 */
#define BNXT_RE_RETRANSMIT_BY_MSN	1

/* A command or an answer may be a chain of records, each of which starts with this header. */
struct bnxt_re_record {	/* struct roce_tlv */
	__le16 magic;	/* tlv.cmd_discr */
	u8 rsvd0;
	u8 flags;	/* tlv.flags */
	__le16 kind;	/* tlv.tlv_type */
	__le16 length;	/* tlv.length */
	u8 chain_slots;	/* total_size */
	u8 rsvd1[7];
};

static_assert(sizeof(struct bnxt_re_record) == 16);

#define BNXT_RE_RECORD_MAGIC		0x8000	/* CMD_DISCR_TLV_ENCAP */
#define BNXT_RE_RECORD_MORE		BIT(0)	/* TLV_FLAGS_MORE */
#define BNXT_RE_RECORD_REQUIRED		BIT(1)	/* TLV_FLAGS_REQUIRED */
#define BNXT_RE_RECORD_COMMAND		3	/* TLV_TYPE_ROCE_SP_COMMAND */

/*
 * A type-of-service byte has the same two parts as in an IP header.
 *
 * CMDQ_MODIFY_QP_TOS_ECN_MASK, CMDQ_MODIFY_ROCE_CC_TOS_ECN_MASK
 */
#define BNXT_RE_TOS_ECN			GENMASK(1, 0)
/* CMDQ_MODIFY_QP_TOS_DSCP_MASK, CMDQ_MODIFY_ROCE_CC_TOS_DSCP_MASK */
#define BNXT_RE_TOS_DSCP		GENMASK(7, 2)

#endif
