// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Posts the requests that send no packet: binds and local invalidations. Their
 * bytes, and their entries in the retransmission tables, are those that the
 * kernel drivers of Linux and Broadcom write.
 */
#include <string.h>

#include "added.h"

#define HCA_MAY_READ		0x02
#define HCA_MAY_WRITE		0x04
#define HCA_MAY_ATOMIC		0x08

#define HCA_BIND_ZERO_BASED	0x01
#define HCA_BIND_TYPE_2		0x02
#define HCA_MAX_BIND_LENGTH	((1ULL << 40) - 1)

#define HCA_PSN_MASK		0xffffff

/**
 * struct hca_local_wqe - the two slots of a request; an invalidation leaves most of them zero
 * @opcode: BNXT_RE_WR_OPCD_BIND or BNXT_RE_WR_OPCD_LOC_INVAL
 * @flags: BNXT_RE_WR_FLAGS_*
 * @rights: HCA_MAY_*
 * @reserved: zero
 * @operand: HCA_BIND_* in a bind, and the key in an invalidation
 * @parent_key: the key of the MR
 * @new_key: the key that the window gets
 * @address: where the window starts in the MR's addresses
 * @length: its length
 */
struct hca_local_wqe {
	uint8_t opcode;
	uint8_t flags;
	uint8_t rights;
	uint8_t reserved;
	__le32 operand;
	__le32 parent_key;
	__le32 new_key;
	__le64 address;
	__le64 length;
};

static_assert(sizeof(struct hca_local_wqe) == HCA_HEAD_SLOTS * HCA_SLOT_SIZE, "two slots");

/**
 * hca_check_bind() - see that a bind can be put in the adapter's format
 * @wr: the request
 *
 * The adapter judges keys, PDs, ranges and rights.
 *
 * Context: Any thread.
 * Return: 0 or EINVAL.
 */
int hca_check_bind(const struct ibv_send_wr *wr)
{
	const struct ibv_mw_bind_info *to = &wr->bind_mw.bind_info;
	const struct ibv_mw *mw = wr->bind_mw.mw;

	if (!mw || (!to->mr && to->length) || to->length > HCA_MAX_BIND_LENGTH)
		return EINVAL;
	if (mw->type == IBV_MW_TYPE_1 && to->mw_access_flags & IBV_ACCESS_ZERO_BASED)
		return EINVAL;
	return 0;
}

static void hca_encode_bind(struct hca_local_wqe *wqe, const struct ibv_send_wr *wr)
{
	const struct ibv_mw_bind_info *to = &wr->bind_mw.bind_info;

	wqe->opcode = BNXT_RE_WR_OPCD_BIND;
	if (to->mw_access_flags & IBV_ACCESS_REMOTE_READ)
		wqe->rights |= HCA_MAY_READ;
	if (to->mw_access_flags & IBV_ACCESS_REMOTE_WRITE)
		wqe->rights |= HCA_MAY_WRITE;
	if (to->mw_access_flags & IBV_ACCESS_REMOTE_ATOMIC)
		wqe->rights |= HCA_MAY_ATOMIC;
	if (to->mw_access_flags & IBV_ACCESS_ZERO_BASED)
		wqe->operand |= htole32(HCA_BIND_ZERO_BASED);
	if (wr->bind_mw.mw->type == IBV_MW_TYPE_2)
		wqe->operand |= htole32(HCA_BIND_TYPE_2);

	/* A bind of no bytes only closes the window, and needs no MR. */
	if (to->mr)
		wqe->parent_key = htole32(to->mr->lkey);
	wqe->new_key = htole32(wr->bind_mw.rkey);
	wqe->address = htole64(to->addr);
	wqe->length = htole64(to->length);
}

static int hca_encode(struct bnxt_re_qp *qp, struct hca_local_wqe *wqe,
		      const struct ibv_send_wr *wr)
{
	int err;

	if (wr->send_flags & IBV_SEND_SIGNALED || qp->cap.sqsig)
		wqe->flags |= BNXT_RE_WR_FLAGS_SIGNALED;
	/* On P4, such a request would overtake earlier ones. */
	if (wr->send_flags & IBV_SEND_FENCE || hca_stock_is_p4(qp))
		wqe->flags |= BNXT_RE_WR_FLAGS_UC_FENCE;

	if (wr->opcode == IBV_WR_LOCAL_INV) {
		wqe->opcode = BNXT_RE_WR_OPCD_LOC_INVAL;
		wqe->operand = htole32(wr->invalidate_rkey);
		return 0;
	}

	err = hca_check_bind(wr);
	if (!err)
		hca_encode_bind(wqe, wr);
	return err;
}

static enum ibv_wc_opcode hca_wc_opcode(const struct hca_local_wqe *wqe)
{
	return wqe->opcode == BNXT_RE_WR_OPCD_BIND ? IBV_WC_BIND_MW : IBV_WC_LOCAL_INV;
}

/* The oldest stock providers keep the opcode of the work completion in the PSN table. */
static uint32_t hca_table_opcode(const struct hca_local_wqe *wqe)
{
#ifdef HAVE_WC_OPCODE_IN_RECORD
	return wqe->opcode;
#else
	return hca_wc_opcode(wqe);
#endif
}

/* A PSN table has an entry for every request. An MSN table has none for these. */
static void hca_note_no_packets(struct bnxt_re_qp *qp, uint32_t opcode)
{
	uint32_t psn = qp->sq_psn & HCA_PSN_MASK;
	struct bnxt_re_psns_ext *entry;
	uint32_t position;

	entry = hca_stock_psn_entry(qp, &position);
	if (!entry)
		return;

	entry->opc_spsn = htole32(opcode << BNXT_RE_PSNS_OPCD_SHIFT | psn);
	entry->flg_npsn = htole32(psn);
	if (!hca_stock_is_p4(qp))
		entry->st_slot_idx = htole16(position);
}

/* The stock provider makes the work completion from this record. */
static void hca_record(struct bnxt_re_qp *qp, const struct hca_local_wqe *wqe, uint64_t wr_id)
{
	struct bnxt_re_wrid *record;
	uint32_t index;

	record = bnxt_re_get_swqe(qp->jsqq, &index);
	record->wrid = wr_id;
#ifdef HAVE_WC_OPCODE_IN_RECORD
	record->wc_opcd = hca_wc_opcode(wqe);
#endif
	record->sig = wqe->flags & BNXT_RE_WR_FLAGS_SIGNALED ? IBV_SEND_SIGNALED : 0;
	record->bytes = 0;
	record->st_slot_idx = qp->jsqq->hwque->tail;
	record->slots = hca_slots(qp, 0);
	bnxt_re_jqq_mod_start(qp->jsqq, index);
}

static int hca_enqueue(struct bnxt_re_qp *qp, const struct hca_local_wqe *wqe, uint64_t wr_id)
{
	struct bnxt_re_queue *ring = qp->jsqq->hwque;
	uint32_t slots = hca_slots(qp, 0);

	if (bnxt_re_is_que_full(ring, slots))
		return ENOMEM;

	/* The ring may end between the two slots. */
	memcpy(bnxt_re_get_hwqe(ring, 0), wqe, HCA_SLOT_SIZE);
	memcpy(bnxt_re_get_hwqe(ring, 1), (const char *)wqe + HCA_SLOT_SIZE, HCA_SLOT_SIZE);
	hca_note_no_packets(qp, hca_table_opcode(wqe));
	hca_record(qp, wqe, wr_id);
	bnxt_re_incr_tail(ring, slots);
	bnxt_re_ring_sq_db(qp);
	return 0;
}

/**
 * hca_post_local() - post one bind or local invalidation
 * @ibqp: the QP
 * @wr: the request, whose successors are ignored
 *
 * Context: Any thread. Takes and releases the SQ's lock.
 * Return: 0 or a positive errno.
 */
int hca_post_local(struct ibv_qp *ibqp, const struct ibv_send_wr *wr)
{
	struct bnxt_re_qp *qp = to_bnxt_re_qp(ibqp);
	struct hca_local_wqe wqe = {};
	int err;

	if (ibqp->qp_type != IBV_QPT_RC || ibqp->state < IBV_QPS_RTS)
		return EINVAL;

	err = hca_encode(qp, &wqe, wr);
	if (err)
		return err;

	pthread_spin_lock(&qp->jsqq->hwque->qlock);
	err = hca_enqueue(qp, &wqe, wr->wr_id);
	pthread_spin_unlock(&qp->jsqq->hwque->qlock);
	return err;
}
