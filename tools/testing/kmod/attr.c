// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Queries, and what modify_qp accepts. */
#include "kt.h"

static void device_limits(struct kt *t)
{
	const struct ib_device_attr *dev = &t->dev->attrs;

	/* What NVMe-oF, iSER and NFS ask of a device. */
	kt_assert(t, dev->device_cap_flags & IB_DEVICE_MEM_MGT_EXTENSIONS);
	kt_assert(t, dev->max_fast_reg_page_list_len >= 256);
	kt_assert(t, dev->page_size_cap & SZ_4K);
	kt_assert(t, dev->max_send_sge >= 3);
	kt_assert(t, dev->max_recv_sge && dev->max_sge_rd);
	kt_assert(t, dev->max_qp_wr >= 1024 && dev->max_cqe >= 4096);
	kt_assert(t, dev->max_qp_rd_atom >= KT_RD_ATOMIC);
	kt_assert(t, dev->max_qp_init_rd_atom >= KT_RD_ATOMIC);
	kt_assert(t, t->dev->node_guid);
}

static void port(struct kt *t)
{
	struct ib_port_attr attr;
	u16 pkey;

	kt_ok(t, ib_query_port(t->dev, KT_PORT, &attr));
	kt_equal(t, attr.state, IB_PORT_ACTIVE);
	kt_assert(t, attr.active_mtu >= IB_MTU_1024);
	kt_assert(t, attr.active_mtu <= attr.max_mtu);
	kt_assert(t, attr.gid_tbl_len);
	if (kt_caps(t->dev) & KT_ROCE) {
		kt_ok(t, ib_query_pkey(t->dev, KT_PORT, 0, &pkey));
		kt_equal(t, pkey, IB_DEFAULT_PKEY_FULL);
		kt_equal(t, ib_query_pkey(t->dev, KT_PORT, attr.pkey_tbl_len,
					  &pkey), -EINVAL);
	}
}

static void same_path(struct kt *t, struct rdma_ah_attr *got,
		      struct rdma_ah_attr *want)
{
	kt_ok(t, memcmp(&got->grh.dgid, &want->grh.dgid, sizeof(union ib_gid)));
	kt_equal(t, got->grh.sgid_index, want->grh.sgid_index);
	kt_equal(t, got->grh.hop_limit, want->grh.hop_limit);
	kt_equal(t, got->grh.traffic_class, want->grh.traffic_class);
	kt_equal(t, got->grh.flow_label, want->grh.flow_label);
	kt_equal(t, got->sl, want->sl);
	kt_equal(t, got->port_num, KT_PORT);
}

static void query_capacity(struct kt *t)
{
	struct ib_qp_init_attr init = {};
	struct kt_pair p = kt_pair(t);
	struct ib_qp_attr attr = {};

	kt_ok(t, ib_query_qp(p.a->qp, &attr, IB_QP_STATE | IB_QP_CAP, &init));
	kt_equal(t, attr.qp_state, IB_QPS_RTS);
	kt_ok(t, memcmp(&attr.cap, &p.a->cap, sizeof(attr.cap)));
	kt_ok(t, memcmp(&init.cap, &p.a->cap, sizeof(init.cap)));
}

static void query_after_modify(struct kt *t)
{
	struct ib_qp_attr *want = kt_alloc(t, sizeof(*want));
	struct ib_qp_attr *got = kt_alloc(t, sizeof(*got));
	struct kt_qp *qp = kt_qp(t, kt_qp_attr(t));
	struct rdma_ah_attr path = kt_path(t);
	struct ib_qp_init_attr init = {};
	enum ib_qp_state state;
	int mask, all = 0;

	kt_equal(t, kt_state(t, qp), IB_QPS_RESET);
	path.grh.flow_label = 0x12345;
	for (state = IB_QPS_INIT; state <= IB_QPS_RTS; state++) {
		mask = kt_rc_attr(t, want, state, 77);
		want->ah_attr = path;
		want->path_mtu = IB_MTU_512;
		want->qp_access_flags = IB_ACCESS_REMOTE_READ;
		want->rq_psn = 0x123456;
		want->max_rd_atomic = 2;
		kt_ok(t, ib_modify_qp(qp->qp, want, mask));
		kt_equal(t, kt_state(t, qp), state);
		all |= mask;
	}

	kt_ok(t, ib_query_qp(qp->qp, got, all, &init));
	kt_equal(t, got->path_mtu, want->path_mtu);
	kt_equal(t, got->dest_qp_num, want->dest_qp_num);
	kt_equal(t, got->rq_psn, want->rq_psn);
	kt_equal(t, got->sq_psn, want->sq_psn);
	kt_equal(t, got->qp_access_flags & ~IB_ACCESS_LOCAL_WRITE,
		 want->qp_access_flags);
	kt_equal(t, got->max_rd_atomic, want->max_rd_atomic);
	kt_equal(t, got->max_dest_rd_atomic, want->max_dest_rd_atomic);
	kt_equal(t, got->min_rnr_timer, want->min_rnr_timer);
	kt_equal(t, got->timeout, want->timeout);
	kt_equal(t, got->retry_cnt, want->retry_cnt);
	kt_equal(t, got->rnr_retry, want->rnr_retry);
	kt_equal(t, got->pkey_index, 0);
	kt_equal(t, got->port_num, KT_PORT);
	same_path(t, &got->ah_attr, &path);
}

static void query_qkey(struct kt *t)
{
	struct ib_qp_init_attr init = {};
	struct ib_qp_attr attr = {};

	kt_ok(t, ib_query_qp(kt_ud_qp(t)->qp, &attr, IB_QP_QKEY, &init));
	kt_equal(t, attr.qkey, KT_QKEY);
}

static void query_ah(struct kt *t)
{
	struct rdma_ah_attr want = kt_path(t), got = {};

	kt_ok(t, rdma_query_ah(kt_ah(t), &got));
	same_path(t, &got, &want);
}

static void modify_refused(struct kt *t, struct kt_qp *qp,
			   struct ib_qp_attr *attr, int mask, const char *what)
{
	enum ib_qp_state before = kt_state(t, qp);

	kt_note(t, "%s", what);
	kt_equal(t, ib_modify_qp(qp->qp, attr, mask), -EINVAL);
	kt_equal(t, kt_state(t, qp), before);
}

static void bad_transition(struct kt *t)
{
	struct kt_pair p = { kt_qp(t, kt_qp_attr(t)), kt_qp(t, kt_qp_attr(t)) };
	struct ib_qp_attr attr;
	int mask;

	mask = kt_rc_attr(t, &attr, IB_QPS_RTS, 0);
	modify_refused(t, p.a, &attr, mask, "from reset to RTS");
	mask = kt_rc_attr(t, &attr, IB_QPS_INIT, 0);
	modify_refused(t, p.a, &attr, mask & ~IB_QP_PORT, "no port");
	modify_refused(t, p.a, &attr, mask | IB_QP_QKEY, "Q_Key on RC");
	kt_join(t, p);
	kt_exchange(t, p);
}

static void bad_values(struct kt *t)
{
	const struct ib_device_attr *dev = &t->dev->attrs;
	struct kt_qp *qp = kt_qp(t, kt_qp_attr(t));
	struct ib_qp_attr attr;
	int mask;

	mask = kt_rc_attr(t, &attr, IB_QPS_INIT, 0);
	attr.pkey_index = 999;
	modify_refused(t, qp, &attr, mask, "P_Key index");
	attr.pkey_index = 0;
	kt_ok(t, ib_modify_qp(qp->qp, &attr, mask));

	mask = kt_rc_attr(t, &attr, IB_QPS_RTR, 77);
	attr.path_mtu = IB_MTU_4096 + 1;
	modify_refused(t, qp, &attr, mask, "path MTU");
	attr.path_mtu = IB_MTU_1024;
	/* erdma takes any number, as attr/many_reads shows. */
	attr.max_dest_rd_atomic = U8_MAX;
	if (dev->max_qp_rd_atom < U8_MAX && !(kt_caps(t->dev) & KT_ERDMA))
		modify_refused(t, qp, &attr, mask, "responder resources");
	attr.max_dest_rd_atomic = 1;
	kt_ok(t, ib_modify_qp(qp->qp, &attr, mask));
}

/* A QP that asks for more outstanding reads than the device has gets no more than those. */
static void many_reads(struct kt *t)
{
	const struct ib_device_attr *dev = &t->dev->attrs;
	struct kt_qp *qp = kt_qp(t, kt_qp_attr(t));
	struct ib_qp_init_attr init = {};
	enum ib_qp_state state;
	struct ib_qp_attr attr;
	int mask;

	for (state = IB_QPS_INIT; state <= IB_QPS_RTS; state++) {
		mask = kt_rc_attr(t, &attr, state, 77);
		attr.max_rd_atomic = U8_MAX;
		if (kt_caps(t->dev) & KT_ERDMA)
			attr.max_dest_rd_atomic = U8_MAX;
		kt_ok(t, ib_modify_qp(qp->qp, &attr, mask));
	}
	mask = IB_QP_MAX_QP_RD_ATOMIC | IB_QP_MAX_DEST_RD_ATOMIC;
	kt_ok(t, ib_query_qp(qp->qp, &attr, mask, &init));
	kt_assert(t, attr.max_rd_atomic <= dev->max_qp_init_rd_atom);
	kt_assert(t, attr.max_dest_rd_atomic <= dev->max_qp_rd_atom);
}

/* Asks for each state up to RTS, none of which may change the QP. */
static void ask_to_go_back(struct kt *t, struct kt_qp *qp)
{
	enum ib_qp_state before = kt_state(t, qp);
	struct ib_qp_attr attr = { .cap = qp->cap };

	for (attr.qp_state = IB_QPS_RESET; attr.qp_state <= IB_QPS_RTS; attr.qp_state++) {
		kt_note(t, "from state %d to %d", before, attr.qp_state);
		kt_ok(t, ib_modify_qp(qp->qp, &attr, IB_QP_STATE));
		kt_equal(t, kt_state(t, qp), before);
	}
	kt_ok(t, ib_modify_qp(qp->qp, &attr, IB_QP_CAP));
}

static void ignored_modifies(struct kt *t)
{
	struct kt_pair p = kt_pair(t);

	ask_to_go_back(t, p.a);
	kt_exchange(t, p);
	kt_set_state(t, p.a, IB_QPS_ERR);
	ask_to_go_back(t, p.a);
}

const struct kt_case kt_attr_cases[] = {
	{ "device", device_limits },
	{ "port", port },
	{ "query_capacity", query_capacity },
	{ "query_after_modify", query_after_modify, KT_ROCE },
	{ "query_qkey", query_qkey, KT_NATIVE_ROCE },
	{ "query_ah", query_ah, KT_ROCE },
	{ "bad_transition", bad_transition, KT_ROCE },
	{ "bad_values", bad_values, KT_ROCE },
	{ "many_reads", many_reads, KT_ROCE },
	{ "ignored_modifies", ignored_modifies, KT_IWARP | KT_ERDMA },
	{}
};
