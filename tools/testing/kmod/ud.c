// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Datagrams, address handles and the GSI QP. */
#include <rdma/ib_addr.h>

#include "kt.h"

#define GRH_LEN		sizeof(union rdma_network_hdr)

static void wr_datagram(struct kt_wr *w, struct kt_buf src, struct ib_ah *ah,
			struct kt_qp *to)
{
	kt_wr(w, 1, IB_WR_SEND, src);
	w->ud.ah = ah;
	w->ud.remote_qpn = to->qp->qp_num;
	w->ud.remote_qkey = KT_QKEY;
}

static enum rdma_network_type network(struct kt *t)
{
	return t->addr.ss_family == AF_INET ? RDMA_NETWORK_IPV4 :
					      RDMA_NETWORK_IPV6;
}

/* The network header comes first, and names both ends. */
static void check_header(struct kt *t, struct kt_buf dst)
{
	enum rdma_network_type type = network(t);
	union ib_gid own, sgid, dgid;

	kt_holds(t, kt_slice(dst, 0, GRH_LEN), kt_bytes(dst));
	kt_ok(t, ib_get_gids_from_rdma_hdr(kt_bytes(dst), type, &sgid, &dgid));
	rdma_ip2gid((struct sockaddr *)&t->addr, &own);
	kt_ok(t, memcmp(&sgid, &own, sizeof(own)));
	kt_ok(t, memcmp(&dgid, &own, sizeof(own)));
}

/* Posts @w, which carries @src, and checks what arrives in @dst. */
static struct ib_wc carry(struct kt *t, struct kt_pair p, struct kt_wr *w,
			  struct kt_buf dst, struct kt_buf src)
{
	struct ib_wc wc;

	kt_recv(t, p.b, 2, dst);
	kt_post(t, p.a, w);
	kt_done(t, p.a->scq, 1, IB_WC_SEND);
	wc = kt_done(t, p.b->rcq, 2, IB_WC_RECV);
	kt_equal(t, wc.byte_len, GRH_LEN + src.len);
	kt_equal(t, wc.src_qp, p.a->qp->qp_num);
	check_header(t, dst);
	kt_moved(t, kt_slice(dst, GRH_LEN, src.len), src);
	return wc;
}

static struct kt_pair ud_pair(struct kt *t)
{
	return (struct kt_pair){ kt_ud_qp(t), kt_ud_qp(t) };
}

/* Sends @len bytes through @ah, and checks what arrives. */
struct ib_wc kt_datagram(struct kt *t, struct kt_pair p, struct ib_ah *ah, u32 len)
{
	struct kt_buf src = kt_local(t, len);
	struct kt_wr w;

	kt_note(t, "%u bytes", len);
	wr_datagram(&w, src, ah, p.b);
	w.wr.num_sge = !!len;
	return carry(t, p, &w, kt_local(t, GRH_LEN + len), src);
}

static void ipv4(struct kt *t)
{
	struct kt_pair p = ud_pair(t);
	struct ib_ah *ah = kt_ah(t);

	kt_datagram(t, p, ah, 0);
	kt_datagram(t, p, ah, 1);
	kt_datagram(t, p, ah, 1024);
}

static void ipv6(struct kt *t)
{
	kt_use_ipv6(t);
	ipv4(t);
}

static void imm_and_sges(struct kt *t)
{
	struct kt_buf src = kt_local(t, 200);
	struct kt_pair p = ud_pair(t);
	struct ib_wc wc;
	struct kt_wr w;

	wr_datagram(&w, kt_part(src, 0, 2), kt_ah(t), p.b);
	w.sge[1] = kt_sge(kt_part(src, 1, 2));
	w.wr.num_sge = 2;
	w.wr.opcode = IB_WR_SEND_WITH_IMM;
	w.wr.ex.imm_data = cpu_to_be32(0x0badcafe);
	wc = carry(t, p, &w, kt_local(t, 300), src);
	kt_assert(t, wc.wc_flags & IB_WC_WITH_IMM);
	kt_equal(t, be32_to_cpu(wc.ex.imm_data), 0x0badcafe);
}

/* A completion and its header are enough to answer. */
static void reply(struct kt *t)
{
	struct kt_buf src = kt_local(t, 64), dst = kt_local(t, 200);
	struct kt_pair p = ud_pair(t);
	struct ib_ah *ah;
	struct ib_wc wc;
	struct kt_wr w;

	wr_datagram(&w, src, kt_ah(t), p.b);
	wc = carry(t, p, &w, dst, src);
	kt_assert(t, wc.wc_flags & IB_WC_GRH);
	kt_assert(t, wc.wc_flags & IB_WC_WITH_NETWORK_HDR_TYPE);
	kt_equal(t, wc.network_hdr_type, network(t));
	ah = ib_create_ah_from_wc(t->pd, &wc, kt_bytes(dst), KT_PORT);
	swap(p.a, p.b);
	kt_datagram(t, p, kt_own_ah(t, ah), 64);
}

static void reply_ipv6(struct kt *t)
{
	kt_use_ipv6(t);
	reply(t);
}

static void qkeys(struct kt *t)
{
	struct kt_buf src = kt_local(t, 64), dst = kt_local(t, 200);
	struct kt_pair p = ud_pair(t);
	struct kt_wr w;

	kt_note(t, "the top bit stands for the sender's own key");
	wr_datagram(&w, src, kt_ah(t), p.b);
	w.ud.remote_qkey = BIT(31);
	carry(t, p, &w, dst, src);

	kt_note(t, "a wrong key is dropped");
	kt_recv(t, p.b, 3, kt_local(t, 200));
	w.ud.remote_qkey = KT_QKEY + 1;
	kt_post(t, p.a, &w);
	kt_done(t, p.a->scq, 1, IB_WC_SEND);
	kt_quiet(t, p.b->rcq);
}

/* The MAD layer makes and destroys AHs where it cannot sleep. */
static void ah_atomic(struct kt *t)
{
	struct rdma_ah_attr path = kt_path(t);
	struct ib_ah *ah, *spare;
	unsigned long flags;
	int err;

	local_irq_save(flags);
	spare = rdma_create_ah(t->pd, &path, 0);
	err = PTR_ERR_OR_ZERO(spare) ?: rdma_destroy_ah_user(spare, 0, NULL);
	ah = rdma_create_ah(t->pd, &path, 0);
	local_irq_restore(flags);
	kt_own_ah(t, ah);
	kt_ok(t, err);
	kt_datagram(t, ud_pair(t), ah, 64);
}

static void many_ahs(struct kt *t)
{
	struct kt_pair p = ud_pair(t);
	int i;

	for (i = 0; i < 2 * KT_DEPTH + 3; i++) {
		(i % 2 ? kt_use_ipv6 : kt_use_ipv4)(t);
		kt_datagram(t, p, kt_ah(t), 16 + i);
	}
}

static void no_rdma(struct kt *t)
{
	struct kt_pair p = ud_pair(t);
	struct ib_ah *ah = kt_ah(t);
	struct kt_wr w;

	wr_datagram(&w, kt_local(t, 8), ah, p.b);
	w.wr.opcode = IB_WR_RDMA_WRITE;
	kt_equal(t, ib_post_send(p.a->qp, &w.wr, NULL), -EINVAL);
	kt_datagram(t, p, ah, 8);
}

static void flush(struct kt *t)
{
	struct kt_buf buf = kt_local(t, 200);
	struct kt_qp *qp = kt_ud_qp(t);
	struct kt_wr w;

	kt_recv(t, qp, 2, buf);
	kt_set_state(t, qp, IB_QPS_ERR);
	wr_datagram(&w, buf, kt_ah(t), qp);
	kt_post(t, qp, &w);
	kt_flushed(t, qp, qp->scq, 1);
	kt_flushed(t, qp, qp->rcq, 2);
}

static void gsi(struct kt *t)
{
	struct kt_mailbox *box = kt_mailbox(t);

	kt_mail(t, box);
	kt_mail_delivered(t, box);
}

static void gsi_ipv6(struct kt *t)
{
	kt_use_ipv6(t);
	gsi(t);
}

const struct kt_case kt_ud_cases[] = {
	{ "ipv4", ipv4, KT_NATIVE_ROCE },
	{ "ipv6", ipv6, KT_NATIVE_ROCE },
	{ "imm_and_sges", imm_and_sges, KT_NATIVE_ROCE },
	{ "reply", reply, KT_NATIVE_ROCE },
	{ "reply_ipv6", reply_ipv6, KT_NATIVE_ROCE },
	{ "qkeys", qkeys, KT_NATIVE_ROCE },
	{ "ah_atomic", ah_atomic, KT_NATIVE_ROCE },
	{ "many_ahs", many_ahs, KT_NATIVE_ROCE },
	{ "no_rdma", no_rdma, KT_NATIVE_ROCE },
	{ "flush", flush, KT_NATIVE_ROCE },
	{ "gsi", gsi, KT_ROCE },
	{ "gsi_ipv6", gsi_ipv6, KT_NATIVE_ROCE },
	{}
};
