/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The command that reads an object's context, which is the adapter's own record
 * of the object. The format of a context is not published, so only the vendor
 * can decode one.
 *
 * The comment beside each definition, or above it where there is no room, names
 * its counterpart in Broadcom's roce_hsi.h, qplib_rcfw.h and bnxt_re.h, as of
 * Linux 7.3. Where the values differ, it is an expression that gives ours. A
 * bare member name belongs to the counterpart of the enclosing struct.
 */
#ifndef BNXT_RE_HW_CONTEXT_H
#define BNXT_RE_HW_CONTEXT_H

#include "cmd.h"

/* The command needs a P5 or later chip, and HWRM interface 1.10.3.18 or later. */
#define BNXT_RE_HWRM_HAS_READ_CONTEXT	0x0001000a00030012ULL	/* HWRM_VERSION_READ_CTX */

enum bnxt_re_context_kind {
	BNXT_RE_CONTEXT_QP,	/* CMDQ_READ_CONTEXT_TYPE_QPC */
	BNXT_RE_CONTEXT_CQ,	/* CMDQ_READ_CONTEXT_TYPE_CQ */
	BNXT_RE_CONTEXT_MR,	/* CMDQ_READ_CONTEXT_TYPE_MRW */
	BNXT_RE_CONTEXT_SRQ,	/* CMDQ_READ_CONTEXT_TYPE_SRQ */
};

/*
 * The sizes are in bytes. On P5, the context of a CQ or an MR has the small
 * size.
 *
 * BNXT_RE_CONTEXT_TYPE_QPC_SIZE_P5, BNXT_RE_CONTEXT_TYPE_QPC_SIZE_P7
 */
#define BNXT_RE_QP_CONTEXT_SIZE		1088
/*
 * BNXT_RE_CONTEXT_TYPE_SRQ_SIZE_P5, BNXT_RE_CONTEXT_TYPE_SRQ_SIZE_P7,
 * BNXT_RE_CONTEXT_TYPE_CQ_SIZE_P7, BNXT_RE_CONTEXT_TYPE_MRW_SIZE_P7
 */
#define BNXT_RE_CONTEXT_SIZE		192
/* BNXT_RE_CONTEXT_TYPE_CQ_SIZE_P5, BNXT_RE_CONTEXT_TYPE_MRW_SIZE_P5 */
#define BNXT_RE_SMALL_CONTEXT_SIZE	128

struct bnxt_re_cmd_read_context {	/* struct cmdq_read_context */
	struct bnxt_re_cmd_hdr hdr;	/* struct cmdq_base */
	__le32 id;			/* xid */
	u8 kind;			/* type */
	u8 rsvd[3];
};

static_assert(sizeof(struct bnxt_re_cmd_read_context) == 24);

#endif
