// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The kernel's end of a connection with a program. On erdma only a kernel user
 * can have a key that a peer may invalidate.
 */
#include <linux/in.h>

#include "kt.h"

/* The case to-kernel.send-with-invalidate of hca-verbs is the other end. */
#define PORT		18600
#define MESSAGE_LEN	64

/*
 * The program says that it is there, and is told a key and an address. It reads
 * what is at that address, and sends it back with an invalidation of the key.
 * Once it has been answered, it tries the key again, which ends the connection.
 */
static void invalidates(struct kt *t)
{
	struct kt_buf offer = kt_local(t, 2 * sizeof(u64));
	struct kt_buf answer = kt_local(t, MESSAGE_LEN);
	struct kt_buf region;
	struct kt_qp *qp;
	struct ib_wc wc;
	u64 words[2];

	((struct sockaddr_in *)&t->addr)->sin_port = htons(PORT);
	qp = kt_cm_accept(t, kt_cm_expect(t), kt_qp_attr(t), NULL);
	kt_recv(t, qp, 1, answer);
	kt_done(t, qp->rcq, 1, IB_WC_RECV);

	region = kt_region(t, qp, MESSAGE_LEN);
	words[0] = region.rkey;
	words[1] = region.addr;
	memcpy(kt_bytes(offer), words, sizeof(words));
	kt_holds(t, offer, words);
	kt_recv(t, qp, 2, answer);
	kt_send(t, qp, 3, offer);
	kt_done(t, qp->scq, 3, IB_WC_SEND);

	wc = kt_received(t, qp, 2, answer, region);
	kt_equal(t, wc.wc_flags & (IB_WC_WITH_INVALIDATE | IB_WC_WITH_IMM), IB_WC_WITH_INVALIDATE);
	kt_equal(t, wc.ex.invalidate_rkey, region.rkey);
	kt_send(t, qp, 4, offer);
	kt_cm_wait(t, qp->cm, BIT(RDMA_CM_EVENT_DISCONNECTED));
}

const struct kt_case kt_program_cases[] = {
	{ "invalidates", invalidates },
	{}
};
