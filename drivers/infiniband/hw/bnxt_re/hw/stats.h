/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The three blocks of 64-bit counters. */
#ifndef BNXT_RE_HW_STATS_H
#define BNXT_RE_HW_STATS_H

#include "cmd.h"

/* Positions in the block that the adapter writes by itself, periodically. */
enum bnxt_re_port_counter {
	BNXT_RE_PORT_RX_PACKETS		= 0,
	BNXT_RE_PORT_RX_DISCARDS	= 3,
	BNXT_RE_PORT_RX_ERRORS		= 4,
	BNXT_RE_PORT_RX_BYTES		= 5,
	BNXT_RE_PORT_TX_PACKETS		= 8,
	BNXT_RE_PORT_RECOVERED		= 10,
	BNXT_RE_PORT_TX_ERRORS		= 11,
	BNXT_RE_PORT_TX_DISCARDS	= 12,
	BNXT_RE_PORT_TX_BYTES		= 13,
	BNXT_RE_PORT_COUNTERS		= 20,
};

struct bnxt_re_cmd_query_stats {
	struct bnxt_re_cmd_hdr hdr;
	__le32 function;
	__le32 rsvd;
};

static_assert(sizeof(struct bnxt_re_cmd_query_stats) == 24);

#define BNXT_RE_STATS_BY_FUNCTION	BIT(1)
#define BNXT_RE_STATS_VF		GENMASK(23, 8)
#define BNXT_RE_STATS_IS_VF		BIT(24)

struct bnxt_re_errors_answer {
	u8 rsvd[16];
	__le64 counter[44];
};

static_assert(sizeof(struct bnxt_re_errors_answer) == 368);

/* Sets of positions in it. */
#define BNXT_RE_ERRORS_SEND_CQE		GENMASK_ULL(12, 6)
#define BNXT_RE_ERRORS_RECV_CQE		(BIT_ULL(32) | BIT_ULL(35))
#define BNXT_RE_ERRORS_NO_PERMISSION	(BIT_ULL(20) | BIT_ULL(24))
/* This one is 32 bits wide and does not start at zero. */
#define BNXT_RE_ERRORS_OUT_OF_SEQUENCE	39

struct bnxt_re_traffic_answer {
	u8 rsvd[8];
	__le64 counter[28];
};

static_assert(sizeof(struct bnxt_re_traffic_answer) == 232);

enum bnxt_re_traffic_counter {
	BNXT_RE_TRAFFIC_TX_PACKETS	= 5,
	BNXT_RE_TRAFFIC_TX_BYTES	= 6,
	BNXT_RE_TRAFFIC_RX_PACKETS	= 14,
	BNXT_RE_TRAFFIC_RX_BYTES	= 15,
	BNXT_RE_TRAFFIC_OUT_OF_SEQUENCE	= 17,
};

#endif
