/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The entries of the adapter's queues: work requests, completions and events.
 *
 * The comment beside each definition, or above it where there is no room, names
 * its counterpart in Alibaba's erdma_hw.h and erdma_verbs.h, as of Linux 7.3.
 * Where the values differ, it is an expression that gives ours. A bare member
 * name belongs to the counterpart of the enclosing struct.
 */
#ifndef ERDMA_HW_QUEUE_H
#define ERDMA_HW_QUEUE_H

#include <linux/bits.h>
#include <linux/build_bug.h>
#include <linux/types.h>

/* SQs, RQs and CQs are rings of slots of this many bytes. A send takes one to four slots. */
#define ERDMA_SLOT_SIZE			32	/* SQEBB_SIZE, RQE_SIZE, CQE_SIZE */
#define ERDMA_MAX_SEND_SLOTS		4	/* ERDMA_MAX_WQEBB_PER_SQE */

enum erdma_opcode {				/* enum erdma_opcode */
	ERDMA_OP_WRITE			= 0,	/* ERDMA_OP_WRITE */
	ERDMA_OP_READ			= 1,	/* ERDMA_OP_READ */
	ERDMA_OP_SEND			= 2,	/* ERDMA_OP_SEND */
	ERDMA_OP_SEND_IMM		= 3,	/* ERDMA_OP_SEND_WITH_IMM */
	ERDMA_OP_RECV			= 4,	/* ERDMA_OP_RECEIVE */
	/* The vendor's ERDMA_OP_RECV_IMM is this opcode, and not ours of that name. */
	ERDMA_OP_RECV_WRITE_IMM		= 5,	/* ERDMA_OP_RECV_IMM */
	ERDMA_OP_RECV_INV		= 6,	/* ERDMA_OP_RECV_INV */
	ERDMA_OP_WRITE_IMM		= 9,	/* ERDMA_OP_WRITE_WITH_IMM */
	ERDMA_OP_RECV_IMM		= 12,	/* ERDMA_OP_RSP_SEND_IMM */
	ERDMA_OP_SEND_INV		= 13,	/* ERDMA_OP_SEND_WITH_INV */
	ERDMA_OP_REG_MR			= 14,	/* ERDMA_OP_REG_MR */
	ERDMA_OP_LOCAL_INV		= 15,	/* ERDMA_OP_LOCAL_INV */
	ERDMA_OP_READ_INV		= 16,	/* ERDMA_OP_READ_WITH_INV */
	ERDMA_OP_CMP_SWAP		= 17,	/* ERDMA_OP_ATOMIC_CAS */
	ERDMA_OP_FETCH_ADD		= 18,	/* ERDMA_OP_ATOMIC_FAA */
};

/*
 * Access rights have the same bits in REG_MR (the vendor's
 * ERDMA_CMD_REGMR_RIGHT_MASK) and in a work request (ERDMA_SQE_MR_ACCESS_MASK).
 */
#define ERDMA_ACCESS_REMOTE_ATOMIC	BIT(1)	/* ERDMA_MR_ACC_RA << 1 */
#define ERDMA_ACCESS_LOCAL_READ		BIT(2)	/* ERDMA_MR_ACC_LR << 1 */
#define ERDMA_ACCESS_LOCAL_WRITE	BIT(3)	/* ERDMA_MR_ACC_LW << 1 */
#define ERDMA_ACCESS_REMOTE_READ	BIT(4)	/* ERDMA_MR_ACC_RR << 1 */
#define ERDMA_ACCESS_REMOTE_WRITE	BIT(5)	/* ERDMA_MR_ACC_RW << 1 */

/* A command or a work request can list this many pages itself. More need a page table. */
#define ERDMA_DIRECT_PAGES		4	/* ERDMA_MAX_INLINE_MTT_ENTRIES */

struct erdma_sge {	/* struct erdma_sge */
	__le64 addr;	/* addr */
	__le32 length;	/* length */
	__le32 key;	/* key */
};

static_assert(sizeof(struct erdma_sge) == 16);

/*
 * These are the parts of a send's @hdr. ERDMA_SQE_END is the index of the slot
 * that follows the request. ERDMA_SQE_PAYLOAD counts SGEs or, with
 * ERDMA_SQE_INLINE, bytes.
 */
#define ERDMA_SQE_END			GENMASK_ULL(15, 0)	/* ERDMA_SQE_HDR_WQEBB_INDEX_MASK */
#define ERDMA_SQE_SIGNALLED		BIT_ULL(22)		/* ERDMA_SQE_HDR_CE_MASK */
#define ERDMA_SQE_SOLICITED		BIT_ULL(23)		/* ERDMA_SQE_HDR_SE_MASK */
#define ERDMA_SQE_FENCE			BIT_ULL(24)		/* ERDMA_SQE_HDR_FENCE_MASK */
#define ERDMA_SQE_INLINE		BIT_ULL(25)		/* ERDMA_SQE_HDR_INLINE_MASK */
#define ERDMA_SQE_OPCODE		GENMASK_ULL(31, 27)	/* ERDMA_SQE_HDR_OPCODE_MASK */
#define ERDMA_SQE_QPN			GENMASK_ULL(51, 32)	/* ERDMA_SQE_HDR_QPN_MASK */
#define ERDMA_SQE_MORE_SLOTS		GENMASK_ULL(54, 52)	/* ERDMA_SQE_HDR_WQEBB_CNT_MASK */
#define ERDMA_SQE_PAYLOAD		GENMASK_ULL(63, 56)	/* ERDMA_SQE_HDR_SGL_LEN_MASK */

/* These are the parts of a registration's @flags, which holds the ERDMA_ACCESS_* bits too. */
#define ERDMA_SQE_REG_INDIRECT		BIT(6)	/* FIELD_PREP(ERDMA_SQE_MR_MTT_TYPE_MASK, 1) */
#define ERDMA_SQE_REG_PAGES		GENMASK(31, 12)	/* ERDMA_SQE_MR_MTT_CNT_MASK */

/*
 * This is the first slot of a request on the SQ. The others may wrap around the
 * ring's end. What follows it depends on the request:
 *
 * - In an RC send, SGEs or inline data start right after @length.
 * - In a write or a datagram, they start in the second slot.
 * - In a read, the second slot holds the remote SGE.
 * - In an atomic, it holds the remote SGE and then the local one.
 * - In a registration, it lists the pages, unless ERDMA_SQE_REG_INDIRECT is set.
 *
 * struct erdma_send_sqe_rc, struct erdma_send_sqe_ud, struct erdma_write_sqe,
 * struct erdma_readreq_sqe, struct erdma_atomic_sqe, struct erdma_reg_mr_sqe
 */
struct erdma_sqe {
	__le64 hdr;					/* hdr */
	union {
		struct {
			union {
				__be32 imm;		/* imm_data */
				__le32 invalidate;	/* invalid_stag */
			};
			__le32 length;			/* length */
			union {
				struct {
					/* For a read, the sink is the local side. */
					__le32 key;	/* sink_stag */
					__le64 addr;	/* sink_to_l, sink_to_h */
					__le32 reserved;
				} __packed sink;	/* struct erdma_write_sqe */
				struct {
					__le32 qkey;	/* qkey */
					__le32 qpn;	/* dst_qpn */
					__le32 ahn;	/* ahn */
					__le32 reserved;
				} ud;			/* struct erdma_send_sqe_ud */
			};
		} msg;					/* struct erdma_send_sqe_rc */
		struct {
			__le64 reserved;
			__le64 operand;			/* fetchadd_swap_data */
			__le64 compare;			/* cmp_data */
		} atomic;				/* struct erdma_atomic_sqe */
		struct {
			__le64 iova;			/* addr */
			__le32 length;			/* length */
			__le32 key;			/* stag */
			__le32 flags;			/* attrs */
			__le32 reserved;
		} mr;					/* struct erdma_reg_mr_sqe */
	};
};

static_assert(sizeof(struct erdma_sqe) == ERDMA_SLOT_SIZE);

/* A receive starts with the value of the doorbell that announces it. */
struct erdma_rqe {		/* struct erdma_rqe */
	__le64 doorbell;	/* qe_idx, rsvd0, qpn */
	__le64 reserved;
	struct erdma_sge sge;	/* to, length, stag */
};

static_assert(sizeof(struct erdma_rqe) == ERDMA_SLOT_SIZE);

enum erdma_status {		/* enum erdma_wc_status */
	ERDMA_STATUS_OK,	/* ERDMA_WC_SUCCESS */
	ERDMA_STATUS_GENERAL,	/* ERDMA_WC_GENERAL_ERR */
	ERDMA_STATUS_RQ_FORMAT,	/* ERDMA_WC_RECV_WQE_FORMAT_ERR */
	ERDMA_STATUS_RQ_KEY,	/* ERDMA_WC_RECV_STAG_INVALID_ERR */
	ERDMA_STATUS_RQ_BOUNDS,	/* ERDMA_WC_RECV_ADDR_VIOLATION_ERR */
	ERDMA_STATUS_RQ_ACCESS,	/* ERDMA_WC_RECV_RIGHT_VIOLATION_ERR */
	ERDMA_STATUS_RQ_PD,	/* ERDMA_WC_RECV_PDID_ERR */
	ERDMA_STATUS_RQ_WRAP,	/* ERDMA_WC_RECV_WARRPING_ERR */
	ERDMA_STATUS_SQ_FORMAT,	/* ERDMA_WC_SEND_WQE_FORMAT_ERR */
	ERDMA_STATUS_SQ_ORD,	/* ERDMA_WC_SEND_WQE_ORD_EXCEED */
	ERDMA_STATUS_SQ_KEY,	/* ERDMA_WC_SEND_STAG_INVALID_ERR */
	ERDMA_STATUS_SQ_BOUNDS,	/* ERDMA_WC_SEND_ADDR_VIOLATION_ERR */
	ERDMA_STATUS_SQ_ACCESS,	/* ERDMA_WC_SEND_RIGHT_VIOLATION_ERR */
	ERDMA_STATUS_SQ_PD,	/* ERDMA_WC_SEND_PDID_ERR */
	ERDMA_STATUS_SQ_WRAP,	/* ERDMA_WC_SEND_WARRPING_ERR */
	ERDMA_STATUS_FLUSHED,	/* ERDMA_WC_FLUSH_ERR */
	ERDMA_STATUS_RETRIES,	/* ERDMA_WC_RETRY_EXC_ERR */
};

/*
 * The adapter sets this bit of a completion's or an event's @hdr on its first
 * pass through the ring, and inverts it on each later pass.
 *
 * ERDMA_CQE_HDR_OWNER_MASK, ERDMA_CEQE_HDR_O_MASK, ERDMA_AEQE_HDR_O_MASK
 */
#define ERDMA_PHASE			BIT(31)

/* These are the other parts of a completion's @hdr. */
#define ERDMA_CQE_STATUS		GENMASK(7, 0)	/* ERDMA_CQE_HDR_SYNDROME_MASK */
#define ERDMA_CQE_QUEUE			GENMASK(15, 8)	/* ERDMA_CQE_HDR_QTYPE_MASK */
#define  ERDMA_CQE_QUEUE_SQ		0		/* ERDMA_CQE_QTYPE_SQ */
#define  ERDMA_CQE_QUEUE_RQ		1		/* ERDMA_CQE_QTYPE_RQ */
#define ERDMA_CQE_OPCODE		GENMASK(23, 16)	/* ERDMA_CQE_HDR_OPCODE_MASK */

/* These parts of @ud describe the source of a datagram. */
#define ERDMA_CQE_UD_QPN		GENMASK(19, 0)	/* ERDMA_CQE_SQPN_MASK */
#define ERDMA_CQE_UD_SL			GENMASK(27, 20)	/* ERDMA_CQE_SL_MASK */
#define ERDMA_CQE_UD_IPV6		BIT(31)		/* ERDMA_CQE_NTYPE_MASK */

struct erdma_cqe {				/* struct erdma_cqe */
	__be32 hdr;				/* hdr */
	/* This is the index of the request's first slot. */
	__be32 slot;				/* qe_idx */
	union {
		struct {
			__be32 qpn;		/* qpn */
			union {
				__le32 imm;	/* imm_data */
				__be32 invalidated;	/* inv_rkey */
			};
			__be32 length;		/* size */
			__be32 reserved[2];
			__be32 ud;		/* ud.info */
		};
		/* The completion of a command holds its reply instead. */
		__be32 reply[4];		/* unnamed in erdma_poll_single_cmd_completion() */
	};
};

static_assert(sizeof(struct erdma_cqe) == ERDMA_SLOT_SIZE);

/* These are parts of @hdr in a completion event (CEQE) and in an asynchronous event (AEQE). */
#define ERDMA_CEQE_CQN			GENMASK(19, 0)	/* ERDMA_CEQE_HDR_CQN_MASK */
#define ERDMA_AEQE_TYPE			GENMASK(23, 16)	/* ERDMA_AEQE_HDR_TYPE_MASK */
/* With this type, @id names a CQ. With every other type, it names a QP. */
#define  ERDMA_AEQE_CQ_ERROR		3		/* ERDMA_AE_TYPE_CQ_ERR */

/* Both kinds of event have this size, but only an asynchronous event has an @id. */
struct erdma_eqe {	/* struct erdma_aeqe */
	__le32 hdr;	/* hdr */
	__le32 id;	/* event_data0 */
	__le32 reserved[2];
};

static_assert(sizeof(struct erdma_eqe) == 16);

#endif
