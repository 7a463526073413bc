// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A MAD agent that sends numbered MADs to its own port, and receives them. */
#include <rdma/ib_mad.h>

#include "kt.h"

#define VENDOR_CLASS	0x0a

/**
 * struct kt_mailbox - the agent; in each mask, bit N stands for MAD number N
 * @agent: as the MAD layer knows it
 * @ah: the way to the port itself
 * @mad: what each MAD holds, but for its number
 * @posted: given to the MAD layer
 * @completed: reported by it, with any status
 * @sent: reported as a success
 * @arrived: received intact
 * @wrong: counts the arrivals that were damaged or repeated
 */
struct kt_mailbox {
	struct ib_mad_agent *agent;
	struct ib_ah *ah;
	struct ib_mad mad;
	unsigned long posted;
	unsigned long completed;
	unsigned long sent;
	unsigned long arrived;
	atomic_t wrong;
};

static u32 number_of(const struct ib_mad *mad)
{
	return be32_to_cpu(mad->mad_hdr.attr_mod) % BITS_PER_LONG;
}

static void compose(struct kt_mailbox *box, struct ib_mad *mad, u32 number)
{
	*mad = box->mad;
	mad->mad_hdr.attr_mod = cpu_to_be32(number);
}

static void mad_sent(struct ib_mad_agent *agent, struct ib_mad_send_wc *wc)
{
	u32 number = number_of(wc->send_buf->mad);
	struct kt_mailbox *box = agent->context;

	if (wc->status == IB_WC_SUCCESS)
		set_bit(number, &box->sent);
	ib_free_send_mad(wc->send_buf);
	/* Whoever sees the completion sees its status too. */
	smp_mb__before_atomic();
	set_bit(number, &box->completed);
}

static void mad_received(struct ib_mad_agent *agent,
			 struct ib_mad_send_buf *request,
			 struct ib_mad_recv_wc *wc)
{
	struct kt_mailbox *box = agent->context;
	struct ib_mad *got = wc->recv_buf.mad;
	struct ib_mad want;

	compose(box, &want, number_of(got));
	if (wc->wc->src_qp != 1 || wc->wc->pkey_index ||
	    memcmp(got, &want, sizeof(want)) ||
	    test_and_set_bit(number_of(got), &box->arrived))
		atomic_inc(&box->wrong);
	ib_free_recv_mad(wc);
}

static int close_mailbox(void *obj)
{
	struct kt_mailbox *box = obj;

	ib_unregister_mad_agent(box->agent);
	return 0;
}

struct kt_mailbox *kt_mailbox(struct kt *t)
{
	struct kt_mailbox *box = kt_alloc(t, sizeof(*box));
	struct rdma_ah_attr path = kt_path(t);
	struct ib_mad_reg_req req = {
		.mgmt_class = VENDOR_CLASS,
		.mgmt_class_version = 1,
	};
	struct ib_mad_agent *agent;

	memcpy(&box->mad, kt_bytes(kt_local(t, sizeof(box->mad))),
	       sizeof(box->mad));
	box->mad.mad_hdr = (struct ib_mad_hdr){
		.base_version = IB_MGMT_BASE_VERSION,
		.mgmt_class = VENDOR_CLASS,
		.class_version = 1,
		.method = IB_MGMT_METHOD_SEND,
	};

	__set_bit(IB_MGMT_METHOD_SEND, req.method_mask);
	agent = ib_register_mad_agent(t->dev, KT_PORT, IB_QPT_GSI, &req, 0,
				      mad_sent, mad_received, box, 0);
	box->agent = kt_ptr(t, agent);
	kt_own(t, KT_OWN_HOOK, close_mailbox, box);
	box->ah = kt_own_ah(t, rdma_create_ah(kt_mail_pd(box), &path,
					      RDMA_CREATE_AH_SLEEPABLE));
	return box;
}

/* The MAD layer's own PD. */
struct ib_pd *kt_mail_pd(struct kt_mailbox *box)
{
	return box->agent->qp->pd;
}

/* Posts the next MAD. This takes no command, and waits for nothing. */
void kt_mail(struct kt *t, struct kt_mailbox *box)
{
	u32 number = hweight_long(box->posted);
	struct ib_mad_send_buf *buf;
	int err;

	kt_assert(t, number < BITS_PER_LONG);
	buf = kt_ptr(t, ib_create_send_mad(box->agent, 1, 0, 0, IB_MGMT_MAD_HDR,
					   IB_MGMT_MAD_DATA, GFP_KERNEL,
					   IB_MGMT_BASE_VERSION));
	buf->ah = box->ah;
	compose(box, buf->mad, number);
	err = ib_post_send_mad(buf, NULL);
	if (err)
		ib_free_send_mad(buf);
	kt_ok(t, err);
	box->posted |= BIT(number);
}

static unsigned int sent_but_missing(struct kt *t, struct kt_mailbox *box)
{
	unsigned long sent = READ_ONCE(box->sent);
	unsigned long arrived = READ_ONCE(box->arrived);

	kt_note(t, "%lu sent, %lu arrived, %d wrong", hweight_long(sent),
		hweight_long(arrived), atomic_read(&box->wrong));
	return hweight_long(sent & ~arrived);
}

/* Each MAD that has been reported as sent arrives. */
void kt_mail_truthful(struct kt *t, struct kt_mailbox *box)
{
	kt_until(t, !sent_but_missing(t, box));
	kt_equal(t, atomic_read(&box->wrong), 0);
}

/* Each MAD that has been posted is reported as sent, and arrives. */
void kt_mail_delivered(struct kt *t, struct kt_mailbox *box)
{
	/* Pairs with mad_sent(). */
	kt_until(t, smp_load_acquire(&box->completed) == box->posted);
	kt_mail_truthful(t, box);
	kt_equal(t, box->sent, box->posted);
}
