// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Tells a program which window a peer has invalidated, which the stock provider does not. */
#include "added.h"

/* This is set for good once the process has a window of type 2. */
bool hca_watches_cqes;

/* These describe the last entry that the stock provider has found in a CQ on this thread. */
static __thread bool hca_cqe_invalidates;
static __thread uint32_t hca_cqe_key;

/**
 * hca_note_cqe() - remember what an entry of a CQ says about an invalidation
 * @tail: the last eight bytes of the entry, which the stock provider is about to decode
 *
 * Context: The caller holds the CQ's lock.
 */
void hca_note_cqe(const struct bnxt_re_bcqe *tail)
{
	const struct bnxt_re_rc_cqe *receive = (const struct bnxt_re_rc_cqe *)tail - 1;
	uint32_t word = le32toh(tail->flg_st_typ_ph);
	uint32_t type = word >> BNXT_RE_BCQE_TYPE_SHIFT & BNXT_RE_BCQE_TYPE_MASK;
	uint32_t flags = word >> BNXT_RE_BCQE_FLAGS_SHIFT;

	hca_cqe_invalidates = type == BNXT_RE_WC_TYPE_RECV_RC && flags & BNXT_RE_RC_FLAGS_INV_MASK;
	hca_cqe_key = le32toh(receive->imm_key);
}

static bool hca_poll_once(struct ibv_cq *ibcq, struct ibv_wc *wc)
{
	int count;

	hca_cqe_invalidates = false;
	count = bnxt_re_poll_cq(ibcq, 1, wc);
	if (count <= 0)
		return false;

	if (hca_cqe_invalidates && wc->status == IBV_WC_SUCCESS) {
		wc->wc_flags |= IBV_WC_WITH_INV;
		wc->invalidated_rkey = hca_cqe_key;
	}
	return true;
}

/**
 * hca_poll_cq() - the poll_cq verb
 * @ibcq: the CQ
 * @num_entries: the most work completions to give
 * @wc: receives them
 *
 * In a process with windows of type 2, the stock provider is asked for one work
 * completion at a time, so that each can be matched with its entry.
 *
 * Context: Any thread. Takes and releases the CQ's lock.
 * Return: The number of work completions.
 */
int hca_poll_cq(struct ibv_cq *ibcq, int num_entries, struct ibv_wc *wc)
{
	int count;

	if (!__atomic_load_n(&hca_watches_cqes, __ATOMIC_RELAXED))
		return bnxt_re_poll_cq(ibcq, num_entries, wc);

	for (count = 0; count < num_entries; count++) {
		bool found;

		found = hca_poll_once(ibcq, &wc[count]);
		if (!found)
			break;
	}
	return count;
}
