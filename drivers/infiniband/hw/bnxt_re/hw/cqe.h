/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Completion queue entries. */
#ifndef BNXT_RE_HW_CQE_H
#define BNXT_RE_HW_CQE_H

#include <linux/if_ether.h>

#include "regs.h"

struct bnxt_re_cqe {
	union {
		/* Also the last entry of a QP in error. */
		struct {
			__le64 qp;
			__le16 sq_index;
		} send;
		struct {
			__le32 length;
			__le32 key_or_imm;
			__le64 qp;
			u8 smac[ETH_ALEN];
			__le16 src_qp_low;
		} recv;
		struct {
			__le16 length;
			__le16 kind;
			u8 rsvd[12];
			__le32 flags;
			__le16 vlan_tci;
			__le16 vlan_proto;
		} raw;
	};
	u8 type;
	u8 status;
	__le16 flags;
	__le32 tag;
};

static_assert(sizeof(struct bnxt_re_cqe) == 32);

/* Set on the ring's first lap. */
#define BNXT_RE_CQE_PHASE		BIT(0)
#define BNXT_RE_CQE_TYPE		GENMASK(4, 1)

enum bnxt_re_cqe_type {
	BNXT_RE_CQE_SEND	= 0,
	BNXT_RE_CQE_RC		= 1,
	BNXT_RE_CQE_UD		= 2,
	BNXT_RE_CQE_RAW		= 3,
	BNXT_RE_CQE_TERMINAL	= 14,
};

#define BNXT_RE_CQE_NO_INDEX		0xffff

#define BNXT_RE_CQE_IMM			BIT(1)
#define BNXT_RE_CQE_INVALIDATED		BIT(2)
#define BNXT_RE_CQE_WRITE		BIT(3)
#define BNXT_RE_CQE_NETWORK		GENMASK(5, 4)
#define BNXT_RE_CQE_VLAN		BIT(6)

#define BNXT_RE_CQE_TAG			GENMASK(19, 0)
#define BNXT_RE_CQE_SRC_QP_HIGH		GENMASK(31, 24)

/* A datagram's length word. */
#define BNXT_RE_CQE_UD_LENGTH		GENMASK(13, 0)
#define BNXT_RE_CQE_UD_TCI		GENMASK(31, 16)

#define BNXT_RE_RAW_KIND		GENMASK(9, 6)
#define BNXT_RE_RAW_KIND_ROCE		5
#define BNXT_RE_RAW_UDP			GENMASK(1, 0)
#define BNXT_RE_RAW_VLAN		BIT(4)
#define BNXT_RE_RAW_IPV6		BIT(8)

enum bnxt_re_send_status {
	BNXT_RE_SEND_OK,
	BNXT_RE_SEND_BAD_RESPONSE,
	BNXT_RE_SEND_LENGTH,
	BNXT_RE_SEND_OPERATION,
	BNXT_RE_SEND_PROTECTION,
	BNXT_RE_SEND_MEMORY_OPERATION,
	BNXT_RE_SEND_REMOTE_REQUEST,
	BNXT_RE_SEND_REMOTE_ACCESS,
	BNXT_RE_SEND_REMOTE_OPERATION,
	BNXT_RE_SEND_RNR_RETRIES,
	BNXT_RE_SEND_RETRIES,
	BNXT_RE_SEND_FLUSHED,
};

enum bnxt_re_recv_status {
	BNXT_RE_RECV_OK,
	BNXT_RE_RECV_ACCESS,
	BNXT_RE_RECV_LENGTH,
	BNXT_RE_RECV_PROTECTION,
	BNXT_RE_RECV_OPERATION,
	BNXT_RE_RECV_MEMORY_OPERATION,
	BNXT_RE_RECV_REMOTE_REQUEST,
	BNXT_RE_RECV_FLUSHED,
	BNXT_RE_RECV_ABANDONED,
};

#endif
