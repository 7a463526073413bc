/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Interrupt moderation for kernel CQs, made with a timer. */
#ifndef LIBHCA_MODERATION_H
#define LIBHCA_MODERATION_H

#include <libhca/cq.h>

/**
 * DOC: Interrupt moderation
 *
 * When the consumer of a moderated CQ asks for an event, the driver does not arm the
 * CQ, but starts a timer. If completions have arrived by the end of the *period*,
 * the timer calls the completion handler, and the adapter is not involved at all.
 * Otherwise the timer arms the CQ, and the next completion interrupts as usual.
 *
 * A busy CQ thus gets at most one event in a period, and no completion waits for its
 * event for longer than a period. The adapter sees the same doorbells as without
 * moderation, only later and fewer. A request for solicited events only is not
 * deferred, because software cannot tell which completions are solicited.
 */

/**
 * struct hca_moderation_ops - what the timer needs from the driver
 * @has_entry: tells whether the adapter has written an entry that has not been polled
 * @arm: arms the CQ in the adapter, for the next completion
 *
 * Both are called with the CQ's lock held, and with interrupts off.
 */
struct hca_moderation_ops {
	bool (*has_entry)(struct ib_cq *cq);
	void (*arm)(struct ib_cq *cq);
};

int hca_moderation_set(struct hca_cq *cq, const struct hca_moderation_ops *ops, u16 count,
		       u16 period);
void hca_moderation_defer(struct hca_cq *cq);
int hca_moderation_join(struct hca_cq *cq);
void hca_moderation_leave(struct hca_cq *cq);
void hca_moderation_exit(struct hca_cq *cq);

/**
 * hca_cq_is_moderated() - tell whether a CQ has a period of moderation
 * @cq: the CQ
 *
 * Context: Any context. The caller holds the CQ's lock.
 * Return: true if the req_notify_cq verb has to call hca_moderation_defer() instead
 * of arming the CQ for the next completion.
 */
static inline bool hca_cq_is_moderated(const struct hca_cq *cq)
{
	return unlikely(cq->period);
}

/**
 * hca_wants_solicited() - tell whether a consumer asks for solicited events only
 * @flags: the flags of the req_notify_cq verb
 *
 * Context: Any context.
 * Return: true if it does, and false if it asks for the next completion.
 */
static inline bool hca_wants_solicited(enum ib_cq_notify_flags flags)
{
	return (flags & IB_CQ_SOLICITED_MASK) == IB_CQ_SOLICITED;
}

#endif
