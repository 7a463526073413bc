/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Firmware commands for queue pairs.
 *
 * The comment beside each definition, or above it where there is no room, names
 * its counterpart in Alibaba's erdma_hw.h, erdma_verbs.h and erdma.h, as of
 * Linux 7.3. Where the values differ, it is an expression that gives ours. A
 * bare member name belongs to the counterpart of the enclosing struct.
 */
#ifndef ERDMA_HW_QP_H
#define ERDMA_HW_QP_H

#include <linux/in6.h>

#include "cmd.h"

/*
 * These are the parts of @id in CREATE_QP. The id is the QPN for the SQ and the
 * PDN for the RQ.
 *
 * ERDMA_CMD_CREATE_QP_QPN_MASK, ERDMA_CMD_CREATE_QP_PD_MASK
 */
#define ERDMA_QP_ID			GENMASK(19, 0)
/* ERDMA_CMD_CREATE_QP_SQ_DEPTH_MASK, ERDMA_CMD_CREATE_QP_RQ_DEPTH_MASK */
#define ERDMA_QP_LOG_DEPTH		GENMASK(31, 20)

/* These are the parts of @cq. The SQ's ERDMA_QP_PRIVATE_DB applies to both queues. */
#define ERDMA_QP_CQN			GENMASK(23, 0)	/* ERDMA_CMD_CREATE_QP_CQN_MASK */
#define ERDMA_QP_PRIVATE_DB		BIT(25)		/* ERDMA_CMD_CREATE_QP_DB_CFG_MASK */
#define ERDMA_QP_PAGE_ORDER		GENMASK(31, 28)	/* ERDMA_CMD_CREATE_QP_PAGE_SIZE_MASK */

/* These are the parts of @layout. The offset counts in units of ERDMA_PAGE_SIZE. */
#define ERDMA_QP_INDIRECT		BIT(0)		/* ERDMA_CMD_CREATE_QP_MTT_LEVEL_MASK */
#define ERDMA_QP_PAGES			GENMASK(11, 1)	/* ERDMA_CMD_CREATE_QP_MTT_CNT_MASK */
#define ERDMA_QP_PAGE_OFFSET		GENMASK(31, 12)	/* ERDMA_CMD_CREATE_QP_PAGE_OFFSET_MASK */

#define ERDMA_QP_TYPE_RC		0	/* ERDMA_QPT_RC */
#define ERDMA_QP_TYPE_UD		1	/* ERDMA_QPT_UD */

/* These index the pairs of members that the vendor names sq_* and rq_*. */
enum { ERDMA_SQ, ERDMA_RQ, ERDMA_QUEUES };	/* no counterpart */

/*
 * The low 32 bits of the reply are the QP's iWARP cookie (the vendor's
 * ERDMA_CMDQ_CREATE_QP_RESP_COOKIE_MASK).
 */
struct erdma_req_create_qp {		/* struct erdma_cmdq_create_qp_req */
	__le64 hdr;			/* hdr */
	__le32 id[ERDMA_QUEUES];	/* cfg0, cfg1 */
	__le32 cq[ERDMA_QUEUES];	/* sq_cqn_mtt_cfg, rq_cqn_mtt_cfg */
	/* This is the address of the first page or, with ERDMA_QP_INDIRECT, of a page table. */
	__le64 ring[ERDMA_QUEUES];	/* sq_buf_addr, rq_buf_addr */
	__le32 layout[ERDMA_QUEUES];	/* sq_mtt_cfg, rq_mtt_cfg */
	__le64 dbrec[ERDMA_QUEUES];	/* sq_dbrec_dma, rq_dbrec_dma */
	__le64 more_pages[ERDMA_QUEUES][ERDMA_DIRECT_PAGES - 1]; /* sq_mtt_entry, rq_mtt_entry */
	__le16 rq_db_page;		/* db_cfg & ERDMA_CMD_CREATE_QP_RQDB_CFG_MASK */
	__le16 sq_db_page;		/* db_cfg & ERDMA_CMD_CREATE_QP_SQDB_CFG_MASK */
	__le32 type;			/* cfg2 */
};

static_assert(sizeof(struct erdma_req_create_qp) == 120);

/* These are the parts of @target in every form of MODIFY_QP. */
#define ERDMA_MODIFY_QPN		GENMASK(19, 0)	/* ERDMA_CMD_MODIFY_QP_QPN_MASK */
#define ERDMA_MODIFY_CONGESTION		GENMASK(23, 20)	/* ERDMA_CMD_MODIFY_QP_CC_MASK */
#define ERDMA_MODIFY_STATE		GENMASK(31, 24)	/* ERDMA_CMD_MODIFY_QP_STATE_MASK */

/* The congestion control algorithms have numbers below this. */
#define ERDMA_CONGESTION_METHODS	5	/* ERDMA_CC_METHODS_NUM */

/* Two iWARP peers use this congestion control when their defaults differ. */
#define ERDMA_CONGESTION_CUBIC		1	/* ERDMA_CC_CUBIC */

enum erdma_iwarp_state {			/* enum erdma_qps_iwarp */
	ERDMA_IWARP_IDLE		= 0,	/* ERDMA_QPS_IWARP_IDLE */
	ERDMA_IWARP_RTS			= 2,	/* ERDMA_QPS_IWARP_RTS */
	ERDMA_IWARP_CLOSING		= 3,	/* ERDMA_QPS_IWARP_CLOSING */
	ERDMA_IWARP_TERMINATE		= 4,	/* ERDMA_QPS_IWARP_TERMINATE */
	ERDMA_IWARP_ERROR		= 5,	/* ERDMA_QPS_IWARP_ERROR */
};

/* Only the change to RTS gives the members that describe the TCP stream. */
struct erdma_req_modify_iwarp {	/* struct erdma_cmdq_modify_qp_req */
	__le64 hdr;		/* hdr */
	__le32 target;		/* cfg */
	__le32 peer_cookie;	/* cookie */
	__be32 peer_addr;	/* dip */
	__be32 local_addr;	/* sip */
	__be16 local_port;	/* sport */
	__be16 peer_port;	/* dport */
	__le32 send_seq;	/* send_nxt */
	__le32 recv_seq;	/* recv_nxt */
	__le32 reserved;
};

static_assert(sizeof(struct erdma_req_modify_iwarp) == 40);

/*
 * With ERDMA_CAP_IPV6, a bit of @peer_cookie selects the longer command below.
 * Linux's driver has neither. These names come from kernel/src/erdma_hw.h of
 * Alibaba's own driver, github.com/alibaba/elastic-rdma-drivers at commit
 * 8a062864c9ef.
 */
#define ERDMA_COOKIE_PEER_QPN		GENMASK(19, 0)	/* ERDMA_CMD_MODIFY_QP_RQPN_MASK */
#define ERDMA_COOKIE_IPV6		BIT(31)		/* ERDMA_CMD_MODIFY_QP_IPV6_MASK */

struct erdma_req_modify_iwarp6 {		/* struct erdma_cmdq_modify_qp_req */
	/* The two IPv4 addresses in it stay zero. */
	struct erdma_req_modify_iwarp base;	/* hdr to rsvd0 */
	__le32 reserved;
	__be32 flow_label;			/* flow_label */
	struct in6_addr peer_addr;		/* ipv6_daddr */
	struct in6_addr local_addr;		/* ipv6_saddr */
};

static_assert(sizeof(struct erdma_req_modify_iwarp6) == 80);

/* These bits of @set say which attributes the command sets. */
#define ERDMA_ROCE_SET_STATE		BIT(0)	/* ERDMA_QPA_ROCEV2_STATE */
#define ERDMA_ROCE_SET_QKEY		BIT(1)	/* ERDMA_QPA_ROCEV2_QKEY */
#define ERDMA_ROCE_SET_AV		BIT(2)	/* ERDMA_QPA_ROCEV2_AV */
#define ERDMA_ROCE_SET_SQ_PSN		BIT(3)	/* ERDMA_QPA_ROCEV2_SQ_PSN */
#define ERDMA_ROCE_SET_RQ_PSN		BIT(4)	/* ERDMA_QPA_ROCEV2_RQ_PSN */
#define ERDMA_ROCE_SET_PEER_QPN		BIT(5)	/* ERDMA_QPA_ROCEV2_DST_QPN */

/*
 * RoCE states (the vendor's enum erdma_qps_rocev2) are numbered as in enum
 * ib_qp_state. @peer_qpn has as many bits as ERDMA_MODIFY_QPN.
 */
struct erdma_req_modify_roce {	/* struct erdma_cmdq_mod_qp_req_rocev2 */
	__le64 hdr;		/* hdr */
	__le32 target;		/* cfg0 */
	__le32 peer_qpn;	/* cfg1 & ERDMA_CMD_MODIFY_QP_DQPN_MASK */
	__le32 set;		/* attr_mask */
	__le32 qkey;		/* qkey */
	__le32 rq_psn;		/* rq_psn */
	__le32 sq_psn;		/* sq_psn */
	struct erdma_av av;	/* av_cfg */
	__le32 reserved;
};

static_assert(sizeof(struct erdma_req_modify_roce) == 72);

/* In RoCE mode, the first word of the reply to QUERY_QP has these parts. */
#define ERDMA_QUERY_SQ_PSN		GENMASK_ULL(23, 0) /* ERDMA_CMD_QUERY_QP_RESP_SQ_PSN_MASK */
/* ERDMA_CMD_QUERY_QP_RESP_RQ_PSN_MASK */
#define ERDMA_QUERY_RQ_PSN		GENMASK_ULL(47, 24)
/* ERDMA_CMD_QUERY_QP_RESP_QP_STATE_MASK */
#define ERDMA_QUERY_STATE		GENMASK_ULL(55, 48)
#define ERDMA_QUERY_DRAINING		BIT_ULL(56) /* ERDMA_CMD_QUERY_QP_RESP_SQ_DRAINING_MASK */

/* REFLUSH completes the requests of a stopped QP, up to these 16-bit producer indices. */
struct erdma_req_reflush {		/* struct erdma_cmdq_reflush_req */
	__le64 hdr;			/* hdr */
	__le32 qpn;			/* qpn */
	__le32 prod[ERDMA_QUEUES];	/* sq_pi, rq_pi */
	__le32 reserved;
};

static_assert(sizeof(struct erdma_req_reflush) == 24);

#endif
