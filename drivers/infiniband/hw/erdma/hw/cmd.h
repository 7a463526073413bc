/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Firmware commands; those for queue pairs are in qp.h. The reply to a command
 * is a CQE, whose @reply the driver reads as two 64-bit words.
 *
 * The comment beside each definition, or above it where there is no room, names
 * its counterpart in Alibaba's erdma_hw.h and erdma_verbs.h, as of Linux 7.3.
 * Where the values differ, it is an expression that gives ours. A bare member
 * name belongs to the counterpart of the enclosing struct.
 */
#ifndef ERDMA_HW_CMD_H
#define ERDMA_HW_CMD_H

#include <linux/if_ether.h>

#include "queue.h"

/* The command queue holds this many commands, and each takes the same number of slots. */
#define ERDMA_CMD_COUNT			128	/* ERDMA_CMDQ_MAX_OUTSTANDING */
#define ERDMA_CMD_SLOTS			4	/* ERDMA_CMDQ_SQE_SIZE / SQEBB_SIZE */

/*
 * The high byte selects a module of the firmware: 0 is the vendor's
 * CMDQ_SUBMOD_RDMA, and 1 is CMDQ_SUBMOD_COMMON. Only Alibaba's own driver has
 * SET_RETRANSMISSIONS and SET_EXTENDED (see qp.h).
 */
enum erdma_cmd_opcode {
	ERDMA_CMD_QUERY_DEVICE		= 0x000,	/* CMDQ_OPCODE_QUERY_DEVICE */
	ERDMA_CMD_CREATE_QP		= 0x001,	/* CMDQ_OPCODE_CREATE_QP */
	ERDMA_CMD_DESTROY_QP		= 0x002,	/* CMDQ_OPCODE_DESTROY_QP */
	ERDMA_CMD_MODIFY_QP		= 0x003,	/* CMDQ_OPCODE_MODIFY_QP */
	ERDMA_CMD_CREATE_CQ		= 0x004,	/* CMDQ_OPCODE_CREATE_CQ */
	ERDMA_CMD_DESTROY_CQ		= 0x005,	/* CMDQ_OPCODE_DESTROY_CQ */
	ERDMA_CMD_REFLUSH		= 0x006,	/* CMDQ_OPCODE_REFLUSH */
	ERDMA_CMD_REG_MR		= 0x008,	/* CMDQ_OPCODE_REG_MR */
	ERDMA_CMD_DEREG_MR		= 0x009,	/* CMDQ_OPCODE_DEREG_MR */
	ERDMA_CMD_SET_GID		= 0x00e,	/* CMDQ_OPCODE_SET_GID */
	ERDMA_CMD_CREATE_AH		= 0x00f,	/* CMDQ_OPCODE_CREATE_AH */
	ERDMA_CMD_DESTROY_AH		= 0x010,	/* CMDQ_OPCODE_DESTROY_AH */
	ERDMA_CMD_QUERY_QP		= 0x011,	/* CMDQ_OPCODE_QUERY_QP */
	ERDMA_CMD_CREATE_EQ		= 0x100,	/* 0x100 | CMDQ_OPCODE_CREATE_EQ */
	ERDMA_CMD_DESTROY_EQ		= 0x101,	/* 0x100 | CMDQ_OPCODE_DESTROY_EQ */
	ERDMA_CMD_QUERY_FIRMWARE	= 0x102,	/* 0x100 | CMDQ_OPCODE_QUERY_FW_INFO */
	ERDMA_CMD_SET_MTU		= 0x103,	/* 0x100 | CMDQ_OPCODE_CONF_MTU */
	ERDMA_CMD_GET_STATS		= 0x104,	/* 0x100 | CMDQ_OPCODE_GET_STATS */
	ERDMA_CMD_SET_PAGE_SIZE		= 0x105,	/* 0x100 | CMDQ_OPCODE_CONF_DEVICE */
	ERDMA_CMD_SET_RETRANSMISSIONS	= 0x107,	/* 0x100 | CMDQ_OPCODE_SET_RETRANS_NUM */
	ERDMA_CMD_ALLOC_DB		= 0x108,	/* 0x100 | CMDQ_OPCODE_ALLOC_DB */
	ERDMA_CMD_FREE_DB		= 0x109,	/* 0x100 | CMDQ_OPCODE_FREE_DB */
	ERDMA_CMD_SET_EXTENDED		= 0x10a,	/* 0x100 | CMDQ_OPCODE_SET_EXT_ATTR */
};

/*
 * Every command starts with a __le64 of these parts. ERDMA_HDR_END is the index
 * of the slot that follows the command.
 */
#define ERDMA_HDR_END			GENMASK_ULL(15, 0)	/* ERDMA_CMD_HDR_WQEBB_INDEX_MASK */
/* ERDMA_CMD_HDR_SUB_MOD_MASK | ERDMA_CMD_HDR_OPCODE_MASK */
#define ERDMA_HDR_OPCODE		GENMASK_ULL(25, 16)
#define ERDMA_HDR_COOKIE		GENMASK_ULL(47, 32) /* ERDMA_CMD_HDR_CONTEXT_COOKIE_MASK */
#define ERDMA_HDR_MORE_SLOTS		GENMASK_ULL(54, 52)	/* ERDMA_CMD_HDR_WQEBB_CNT_MASK */

/*
 * A command with at most one argument has this format. Those are the queries,
 * SET_MTU, SET_PAGE_SIZE, SET_RETRANSMISSIONS, DESTROY_CQ, DESTROY_QP and DEREG_MR.
 *
 * struct erdma_cmdq_query_qp_req_rocev2, struct erdma_cmdq_config_mtu_req,
 * struct erdma_cmdq_config_device_req, struct erdma_cmdq_destroy_cq_req,
 * struct erdma_cmdq_destroy_qp_req, struct erdma_cmdq_dereg_mr_req,
 * struct erdma_cmdq_set_retrans_num_req
 */
struct erdma_req_word {
	__le64 hdr;	/* hdr */
	__le32 value;	/* qpn or mtu or cfg or cqn or retrans_num */
	__le32 reserved;
};

static_assert(sizeof(struct erdma_req_word) == 16);

/* The first word of the reply to QUERY_DEVICE has these parts. */
#define ERDMA_CAP_LOG_MR_SIZE		GENMASK_ULL(7, 0) /* ERDMA_CMD_DEV_CAP_MAX_MR_SIZE_MASK */
#define ERDMA_CAP_LOG_AHS		GENMASK_ULL(15, 8)	/* ERDMA_CMD_DEV_CAP_MAX_AH_MASK */
#define ERDMA_CAP_LOG_RQ_DEPTH		GENMASK_ULL(23, 16) /* ERDMA_CMD_DEV_CAP_MAX_RECV_WR_MASK */
#define ERDMA_CAP_FLAGS			GENMASK_ULL(31, 24)	/* ERDMA_CMD_DEV_CAP_FLAGS_MASK */
/* The adapter can give each user context doorbell pages of its own. */
#define ERDMA_CAP_PRIVATE_DB		BIT_ULL(27)	/* ERDMA_DEV_CAP_FLAGS_EXTEND_DB << 24 */
/* The adapter runs iWARP over IPv6. Only Alibaba's own driver has the name (see qp.h). */
#define ERDMA_CAP_IPV6			BIT_ULL(28)		/* ERDMA_DEV_CAP_FLAGS_IPV6 << 24 */
/* An MR's page table may have more than one level. */
#define ERDMA_CAP_DEEP_TABLES		BIT_ULL(29)	/* ERDMA_DEV_CAP_FLAGS_MTT_VA << 24 */
#define ERDMA_CAP_ATOMICS		BIT_ULL(31)	/* ERDMA_DEV_CAP_FLAGS_ATOMIC << 24 */
#define ERDMA_CAP_LOG_CQ_DEPTH		GENMASK_ULL(47, 40)	/* ERDMA_CMD_DEV_CAP_MAX_CQE_MASK */
#define ERDMA_CAP_LOG_GIDS		GENMASK_ULL(51, 48)	/* ERDMA_CMD_DEV_CAP_MAX_GID_MASK */
/* The second word has these parts. It counts QPs in units of 1024 (ERDMA_NQP_PER_QBLOCK). */
#define ERDMA_CAP_LOG_MWS		GENMASK_ULL(7, 0)	/* ERDMA_CMD_DEV_CAP_MAX_MW_MASK */
#define ERDMA_CAP_KILO_QPS		GENMASK_ULL(27, 16)	/* ERDMA_CMD_DEV_CAP_QBLOCK_MASK */
#define ERDMA_CAP_CONGESTION		GENMASK_ULL(31, 28) /* ERDMA_CMD_DEV_CAP_DEFAULT_CC_MASK */
/* ERDMA_CMD_DEV_CAP_DMA_LOCAL_KEY_MASK */
#define ERDMA_CAP_DMA_LKEY		GENMASK_ULL(63, 32)

/* Each 1024 QPs come with this many event queues, among which is that of the commands. */
#define ERDMA_EQS_PER_KILO_QPS		8	/* unnamed in erdma_ceqs_init() */

/* The reply to QUERY_FIRMWARE has a byte for each part of the version. These are the first two. */
#define ERDMA_FIRMWARE_SERIES		GENMASK(23, 8)	/* unnamed in erdma_check_version() */
#define  ERDMA_FIRMWARE_0_2		0x0002	/* ERDMA_MAJOR_VER << 8 | ERDMA_MEDIUM_VER */

/* This bit of @set says that the command sets @delayed_acks. */
#define ERDMA_EXTENDED_DELAYED_ACKS	BIT(0)	/* ERDMA_EXT_ATTR_DACK_COUNT_MASK */

struct erdma_req_set_extended {	/* struct erdma_cmdq_set_ext_attr_req */
	__le64 hdr;		/* hdr */
	__le32 set;		/* attr.attr_mask */
	u8 delayed_acks;	/* attr.dack_count */
	u8 reserved[3];
};

static_assert(sizeof(struct erdma_req_set_extended) == 16);

/* The argument of SET_PAGE_SIZE gives the unit in which doorbell pages are numbered. */
#define ERDMA_PAGE_SIZE_SHIFT		GENMASK(4, 0)	/* ERDMA_CMD_CONFIG_DEVICE_PGSHIFT_MASK */
#define ERDMA_PAGE_SIZE_VALID		BIT(31)		/* ERDMA_CMD_CONFIG_DEVICE_PS_EN_MASK */

#define ERDMA_EQ_KIND_CEQ		1	/* ERDMA_EQ_TYPE_CEQ */

/* CREATE_EQ and DESTROY_EQ share this format. DESTROY_EQ has no addresses and no depth. */
struct erdma_req_eq {	/* struct erdma_cmdq_create_eq_req, struct erdma_cmdq_destroy_eq_req */
	__le64 hdr;		/* hdr */
	__le64 ring;		/* qbuf_addr */
	u8 vector;		/* vector_idx */
	u8 eqn;			/* eqn */
	u8 log_depth;		/* depth */
	u8 kind;		/* qtype */
	__le32 dbrec_low;	/* db_dma_addr_l */
	__le32 dbrec_high;	/* db_dma_addr_h */
	__le32 reserved;
};

static_assert(sizeof(struct erdma_req_eq) == 32);

/* ERDMA_CMD_EXT_DB_SQ_EN_MASK | ERDMA_CMD_EXT_DB_RQ_EN_MASK | ERDMA_CMD_EXT_DB_CQ_EN_MASK */
#define ERDMA_DB_ALL_KINDS		GENMASK(2, 0)

/* ALLOC_DB and FREE_DB share this format. ALLOC_DB gives no pages; its reply names them. */
struct erdma_req_db {	/* struct erdma_cmdq_ext_db_req */
	__le64 hdr;	/* hdr */
	__le32 kinds;	/* cfg */
	__le16 rq_page;	/* rdb_off */
	__le16 sq_page;	/* sdb_off */
	__le16 reserved0;
	__le16 cq_page;	/* cdb_off */
	__le32 reserved1;
};

static_assert(sizeof(struct erdma_req_db) == 24);

#define ERDMA_DB_REPLY_SQ_PAGE		GENMASK_ULL(15, 0) /* ERDMA_CMD_ALLOC_DB_RESP_SDB_MASK */
#define ERDMA_DB_REPLY_CQ_PAGE		GENMASK_ULL(47, 32) /* ERDMA_CMD_ALLOC_DB_RESP_CDB_MASK */
#define ERDMA_DB_REPLY_RQ_PAGE		GENMASK_ULL(63, 48) /* ERDMA_CMD_ALLOC_DB_RESP_RDB_MASK */

/* These are the parts of @id in CREATE_CQ. */
#define ERDMA_CQ_CQN			GENMASK(19, 0)	/* ERDMA_CMD_CREATE_CQ_CQN_MASK */
#define ERDMA_CQ_PAGE_ORDER		GENMASK(23, 20)	/* ERDMA_CMD_CREATE_CQ_PAGESIZE_MASK */
#define ERDMA_CQ_LOG_DEPTH		GENMASK(31, 24)	/* ERDMA_CMD_CREATE_CQ_DEPTH_MASK */

/* These are the parts of @layout in CREATE_CQ. */
#define ERDMA_CQ_EQN			GENMASK(9, 0)	/* ERDMA_CMD_CREATE_CQ_EQN_MASK */
#define ERDMA_CQ_PRIVATE_DB		BIT(11)		/* ERDMA_CMD_CREATE_CQ_MTT_DB_CFG_MASK */
#define ERDMA_CQ_INDIRECT		BIT(15)		/* ERDMA_CMD_CREATE_CQ_MTT_LEVEL_MASK */
#define ERDMA_CQ_PAGES			GENMASK(31, 16)	/* ERDMA_CMD_CREATE_CQ_MTT_CNT_MASK */

struct erdma_req_create_cq {	/* struct erdma_cmdq_create_cq_req */
	__le64 hdr;		/* hdr */
	__le32 id;		/* cfg0 */
	/* This is the address of the only page or, with ERDMA_CQ_INDIRECT, of a page table. */
	__le32 ring_low;	/* qbuf_addr_l */
	__le32 ring_high;	/* qbuf_addr_h */
	__le32 layout;		/* cfg1 */
	__le64 dbrec;		/* cq_dbrec_dma */
	__le32 page_offset;	/* first_page_offset */
	__le32 db_page;		/* cfg2 */
};

static_assert(sizeof(struct erdma_req_create_cq) == 40);

/* These are the parts of @id in REG_MR. The tag is the low byte of the key. */
#define ERDMA_MR_INDEX			GENMASK(19, 0)	/* ERDMA_CMD_MR_MPT_IDX_MASK */
#define ERDMA_MR_TAG			GENMASK(27, 20)	/* ERDMA_CMD_MR_KEY_MASK */
#define ERDMA_MR_WIDE			BIT(28)	/* FIELD_PREP(ERDMA_CMD_MR_VERSION_MASK, 1) */
#define ERDMA_MR_VALID			BIT(31)		/* ERDMA_CMD_MR_VALID_MASK */

/* These are the parts of @owner in REG_MR, which holds the ERDMA_ACCESS_* bits too. */
#define ERDMA_MR_KIND			GENMASK(7, 6)	/* ERDMA_CMD_REGMR_TYPE_MASK */
#define  ERDMA_MR_KIND_USER		0		/* ERDMA_MR_TYPE_NORMAL */
#define  ERDMA_MR_KIND_FAST		1		/* ERDMA_MR_TYPE_FRMR */
#define  ERDMA_MR_KIND_DMA		2		/* ERDMA_MR_TYPE_DMA */
#define ERDMA_MR_PDN			GENMASK(31, 12)	/* ERDMA_CMD_REGMR_PD_MASK */

/* These are the parts of @layout in REG_MR. */
#define ERDMA_MR_PAGES			GENMASK(19, 0)	/* ERDMA_CMD_REGMR_MTT_CNT_MASK */
#define ERDMA_MR_LEVELS			GENMASK(21, 20)	/* ERDMA_CMD_REGMR_MTT_LEVEL_MASK */
#define ERDMA_MR_NODE_ORDER		GENMASK(26, 24)	/* ERDMA_CMD_REGMR_MTT_PAGESIZE_MASK */
#define ERDMA_MR_PAGE_SHIFT		GENMASK(31, 27)	/* ERDMA_CMD_REGMR_PAGESIZE_MASK */

struct erdma_req_reg_mr {				/* struct erdma_cmdq_reg_mr_req */
	__le64 hdr;					/* hdr */
	__le32 id;					/* cfg0 */
	__le32 owner;					/* cfg1 */
	__le64 iova;					/* start_va */
	__le32 length;					/* size */
	__le32 layout;					/* cfg2 */
	union {
		/* With no levels, the command itself lists the pages. */
		__le64 pages[ERDMA_DIRECT_PAGES];	/* phy_addr */
		struct {
			__le64 table;			/* phy_addr[0] */
			/* These need ERDMA_MR_WIDE, which goes with two levels or more. */
			__le32 length_high;		/* size_h */
			__le32 pages_high;		/* mtt_cnt_h */
		};
	};
};

static_assert(sizeof(struct erdma_req_reg_mr) == 64);

/* These are the parts of @flow in an address vector. */
#define ERDMA_AV_FLOW_LABEL		GENMASK(19, 0)	/* ERDMA_CMD_CREATE_AV_FL_MASK */
#define ERDMA_AV_IPV6			BIT(20)		/* ERDMA_CMD_CREATE_AV_NTYPE_MASK */

struct erdma_av {		/* struct erdma_av_cfg */
	__le32 flow;		/* cfg0 */
	u8 traffic_class;	/* traffic_class */
	u8 hop_limit;		/* hop_limit */
	u8 sl;			/* sl */
	u8 reserved0;
	__le16 source_port;	/* udp_sport */
	__le16 gid_index;	/* sgid_index */
	u8 mac[ETH_ALEN];	/* dmac */
	u8 reserved1[2];
	u8 gid[16];		/* dgid */
};

static_assert(sizeof(struct erdma_av) == 36);

/* CREATE_AH and DESTROY_AH share this format. DESTROY_AH has no address vector. */
struct erdma_req_ah {	/* struct erdma_cmdq_create_ah_req, struct erdma_cmdq_destroy_ah_req */
	__le64 hdr;	/* hdr */
	__le32 pdn;	/* pdn */
	__le32 ahn;	/* ahn */
	struct erdma_av av;	/* av_cfg */
	__le32 reserved;
};

static_assert(sizeof(struct erdma_req_ah) == 56);

/* These are the parts of @entry in SET_GID. */
#define ERDMA_GID_INDEX			GENMASK(15, 0)	/* ERDMA_CMD_SET_GID_SGID_IDX_MASK */
#define ERDMA_GID_IPV6			BIT(16)		/* ERDMA_CMD_SET_GID_NTYPE_MASK */
#define ERDMA_GID_DELETE		BIT(31)		/* ERDMA_CMD_SET_GID_OP_MASK */

struct erdma_req_set_gid {	/* struct erdma_cmdq_set_gid_req */
	__le64 hdr;		/* hdr */
	__le32 entry;		/* cfg */
	u8 gid[16];		/* gid */
	__le32 reserved;
};

static_assert(sizeof(struct erdma_req_set_gid) == 32);

struct erdma_req_get_stats {	/* struct erdma_cmdq_query_req */
	__le64 hdr;		/* hdr */
	__le64 reserved0;
	__le64 addr;		/* target_addr */
	__le32 size;		/* target_length */
	__le32 reserved1;
};

static_assert(sizeof(struct erdma_req_get_stats) == 32);

#define ERDMA_STATS_MAGIC		0x5566	/* ERDMA_HW_RESP_MAGIC */

/* These index @counters. Each comment names a member of the vendor's struct. */
enum erdma_counter {
	ERDMA_STAT_TX_REQUESTS,		/* tx_req_cnt */
	ERDMA_STAT_TX_PACKETS,		/* tx_packets_cnt */
	ERDMA_STAT_TX_BYTES,		/* tx_bytes_cnt */
	ERDMA_STAT_TX_DROPS,		/* tx_drop_packets_cnt */
	ERDMA_STAT_TX_BPS_DROPS,	/* tx_bps_meter_drop_packets_cnt */
	ERDMA_STAT_TX_PPS_DROPS,	/* tx_pps_meter_drop_packets_cnt */
	ERDMA_STAT_RX_PACKETS,		/* rx_packets_cnt */
	ERDMA_STAT_RX_BYTES,		/* rx_bytes_cnt */
	ERDMA_STAT_RX_DROPS,		/* rx_drop_packets_cnt */
	ERDMA_STAT_RX_BPS_DROPS,	/* rx_bps_meter_drop_packets_cnt */
	ERDMA_STAT_RX_PPS_DROPS,	/* rx_pps_meter_drop_packets_cnt */
	ERDMA_STATS_COUNT,		/* no counterpart */
};

/* GET_STATS writes this block to @addr. Its size is the vendor's ERDMA_HW_RESP_SIZE. */
struct erdma_stats_block {			/* struct erdma_cmdq_query_stats_resp */
	__le16 magic;				/* hdr.magic */
	u8 reserved0[14];
	__le64 counters[ERDMA_STATS_COUNT];	/* tx_req_cnt to rx_pps_meter_drop_packets_cnt */
	u8 reserved1[152];
};

static_assert(sizeof(struct erdma_stats_block) == 256);

#endif
