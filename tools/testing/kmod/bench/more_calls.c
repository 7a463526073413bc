// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The cost of the calls that the floor lacks: other requests, and other completions. */
#include "bench.h"

#define SGES		4
#define MESSAGE		64
#define SHARING_QPS	100

enum call {
	POLL_SEND_1, POLL_SEND_16, POLL_CHAIN, READ_1, POLL_READ, SGES_4, INLINE_64,
	UD_SEND, UD_POLL, SHARED_16, CALLS
};

static const char * const call_names[] = {
	"poll_send_1", "poll_send_16", "poll_chain", "read_1", "poll_read", "sges_4", "inline_64",
	"ud_send", "ud_poll", "shared_16",
};

struct subject {
	struct kt_pair rc;
	struct kt_pair ud;
	/* The senders of these share one CQ, and so do the receivers. */
	struct kt_pair sharing[SHARING_QPS];
	unsigned int next_sharing;
	struct kt_wr *sends;
	struct kt_wr *recvs;
	struct kt_wr *writes;
	struct kt_wr read;
	struct kt_wr gather;
	struct kt_wr inlined;
	struct kt_wr datagram;
	struct kt_wr datagram_recv;
	struct ib_wc wc[KT_CHAIN];
	struct kt_cost cost[CALLS];
};

static void all_succeeded(struct kt *t, struct subject *s, int n)
{
	for (int i = 0; i < n; i++)
		kt_ok(t, s->wc[i].status);
}

static void measure_poll(struct kt *t, struct subject *s, enum call call, struct ib_cq *cq, int n)
{
	kt_wait_for_model(t->dev);
	kt_measure(t, &s->cost[call], ib_poll_cq(cq, KT_CHAIN, s->wc), n);
	all_succeeded(t, s, n);
}

static void measure_post(struct kt *t, struct subject *s, enum call call, struct ib_qp *qp,
			 struct kt_wr *w)
{
	kt_measure(t, &s->cost[call], ib_post_send(qp, &w->wr, NULL), 0);
}

static void take(struct kt *t, struct subject *s, struct ib_cq *cq, int n)
{
	kt_wait_for_model(t->dev);
	kt_equal(t, ib_poll_cq(cq, KT_CHAIN, s->wc), n);
	all_succeeded(t, s, n);
}

/* Posts the last @n receives of the chain. */
static void expect(struct kt *t, struct subject *s, struct kt_qp *qp, int n)
{
	kt_ok(t, ib_post_recv(qp->qp, &s->recvs[KT_CHAIN - n].recv, NULL));
}

static void poll_sends(struct kt *t, struct subject *s, enum call call, int n)
{
	expect(t, s, s->rc.b, n);
	kt_post(t, s->rc.a, &s->sends[KT_CHAIN - n]);
	measure_poll(t, s, call, s->rc.a->scq, n);
	take(t, s, s->rc.b->rcq, n);
}

static void post_message(struct kt *t, struct subject *s, enum call call, struct kt_wr *w)
{
	expect(t, s, s->rc.b, 1);
	measure_post(t, s, call, s->rc.a->qp, w);
	take(t, s, s->rc.a->scq, 1);
	take(t, s, s->rc.b->rcq, 1);
}

static void connected_round(struct kt *t, struct subject *s)
{
	struct kt_qp *sender = s->rc.a;

	poll_sends(t, s, POLL_SEND_1, 1);
	poll_sends(t, s, POLL_SEND_16, KT_CHAIN);
	kt_post(t, sender, s->writes);
	measure_poll(t, s, POLL_CHAIN, sender->scq, 1);
	measure_post(t, s, READ_1, sender->qp, &s->read);
	measure_poll(t, s, POLL_READ, sender->scq, 1);
	post_message(t, s, SGES_4, &s->gather);
	kt_equal(t, s->wc[0].byte_len, MESSAGE);
	/* Linux's bnxt_re copies the data, but sends an empty message. */
	post_message(t, s, INLINE_64, &s->inlined);
}

static void datagram_round(struct kt *t, struct subject *s)
{
	kt_ok(t, ib_post_recv(s->ud.b->qp, &s->datagram_recv.recv, NULL));
	measure_post(t, s, UD_SEND, s->ud.a->qp, &s->datagram);
	take(t, s, s->ud.a->scq, 1);
	measure_poll(t, s, UD_POLL, s->ud.b->rcq, 1);
}

/* Each completion of the poll is another QP's. */
static void sharing_round(struct kt *t, struct subject *s)
{
	struct kt_pair p;

	for (int i = 0; i < KT_CHAIN; i++) {
		/* With this step every QP has its turn, but not right after its neighbour. */
		s->next_sharing = (s->next_sharing + 37) % SHARING_QPS;
		p = s->sharing[s->next_sharing];
		expect(t, s, p.b, 1);
		kt_post(t, p.a, &s->sends[KT_CHAIN - 1]);
	}
	take(t, s, p.a->scq, KT_CHAIN);
	measure_poll(t, s, SHARED_16, p.b->rcq, KT_CHAIN);
}

static void connect_pairs(struct kt *t, struct subject *s)
{
	struct ib_qp_init_attr a = kt_qp_attr(t), b = a;

	a.cap.max_send_sge = SGES;
	a.cap.max_inline_data = MESSAGE;
	s->rc = kt_connect(t, a, b);
	s->ud.a = kt_ud_qp(t);
	s->ud.b = kt_ud_qp(t);
}

static void connect_sharing(struct kt *t, struct subject *s)
{
	struct ib_qp_init_attr a = kt_qp_attr(t), b = a;

	a.send_cq = kt_cq(t, KT_CQ_DEPTH);
	a.recv_cq = a.send_cq;
	b.send_cq = kt_cq(t, KT_CQ_DEPTH);
	b.recv_cq = b.send_cq;
	for (int i = 0; i < SHARING_QPS; i++)
		s->sharing[i] = kt_connect(t, a, b);
}

/* The sends carry @src to @dst, and the writes carry it to @far. */
static void build_requests(struct kt *t, struct subject *s, struct kt_buf src, struct kt_buf dst,
			   struct kt_buf far)
{
	struct kt_buf last = kt_part(src, KT_CHAIN - 1, KT_CHAIN);
	struct kt_buf sink = kt_local(t, SZ_1K);

	s->sends = kt_sends(t, KT_CHAIN, src);
	s->recvs = kt_recvs(t, KT_CHAIN, dst);
	s->writes = kt_writes(t, KT_CHAIN, src, far);
	for (int i = 0; i < KT_CHAIN - 1; i++)
		s->writes[i].wr.send_flags = 0;

	/* These two carry the same bytes as the last send of the chain. */
	kt_wr(&s->gather, 0, IB_WR_SEND, last);
	s->gather.wr.num_sge = SGES;
	for (int i = 0; i < SGES; i++)
		s->gather.sge[i] = kt_sge(kt_part(last, i, SGES));
	kt_wr(&s->inlined, 0, IB_WR_SEND, last);
	s->inlined.wr.send_flags |= IB_SEND_INLINE;
	s->inlined.sge[0].addr = (uintptr_t)kt_bytes(last);

	sink.mem->unchecked = true;
	kt_wr_rdma(&s->read, 0, IB_WR_RDMA_READ, kt_slice(sink, 0, MESSAGE), far);
	kt_wr_recv(&s->datagram_recv, 0, sink);
	kt_wr(&s->datagram, 0, IB_WR_SEND, last);
	s->datagram.ud.ah = kt_ah(t);
	s->datagram.ud.remote_qpn = s->ud.b->qp->qp_num;
	s->datagram.ud.remote_qkey = KT_QKEY;
}

static void report(struct kt *t, struct subject *s, void (*round)(struct kt *t, struct subject *s))
{
	for (int i = -KT_WARM_UP; i < KT_ROUNDS; i++) {
		if (!i)
			memset(s->cost, 0, sizeof(s->cost));
		round(t, s);
	}
	for (int i = 0; i < CALLS; i++)
		kt_print_cost(t, "more", call_names[i], &s->cost[i], KT_ROUNDS);
}

void kt_more_calls(struct kt *t)
{
	struct kt_buf src = kt_local(t, KT_CHAIN * MESSAGE), dst = kt_local(t, src.len), far;
	struct subject *s = kt_alloc(t, sizeof(*s));

	kt_choose_gauge(t);
	connect_pairs(t, s);
	far = kt_region(t, s->rc.a, src.len);
	build_requests(t, s, src, dst, far);
	report(t, s, connected_round);
	report(t, s, datagram_round);
	kt_moved(t, dst, src);
	kt_moved(t, far, src);

	/* This comes last, because with so many QPs each lookup takes Linux's erdma longer. */
	connect_sharing(t, s);
	report(t, s, sharing_round);
}
