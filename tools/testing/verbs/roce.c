// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* GIDs, and joining a pair by QP transitions alone. */
#include <arpa/inet.h>

#include "pair.h"

struct sockaddr_storage parse_addr(const char *text)
{
	struct sockaddr_storage any = {};
	struct sockaddr_in6 *v6 = (void *)&any;
	struct sockaddr_in *v4 = (void *)&any;

	if (inet_pton(AF_INET, text, &v4->sin_addr) == 1)
		any.ss_family = AF_INET;
	else if (inet_pton(AF_INET6, text, &v6->sin6_addr) == 1)
		any.ss_family = AF_INET6;
	else
		fail("%s is no IP address", text);
	return any;
}

/* Returns the index of the RoCEv2 GID of @addr, or -1. */
int find_gid(const char *addr, struct ibv_gid_entry *entry)
{
	struct ibv_gid_entry table[64];
	union ibv_gid gid;
	char text[64];
	ssize_t n;

	snprintf(text, sizeof(text), "%s%s", strchr(addr, ':') ? "" : "::ffff:",
		 addr);
	expect_eq(inet_pton(AF_INET6, text, &gid), 1);

	n = ibv_query_gid_table(ctx, table, ARRAY_SIZE(table), 0);
	expect(n >= 0);
	while (n--) {
		if (table[n].gid_type == IBV_GID_TYPE_ROCE_V2 &&
		    !memcmp(&table[n].gid, &gid, sizeof(gid))) {
			*entry = table[n];
			return entry->gid_index;
		}
	}
	return -1;
}

struct ibv_ah_attr route_to(const char *addr)
{
	struct ibv_gid_entry entry;

	wait_until(find_gid(addr, &entry) >= 0);
	return (struct ibv_ah_attr){
		.is_global = 1,
		.port_num = 1,
		.grh.dgid = entry.gid,
		.grh.sgid_index = entry.gid_index,
		.grh.hop_limit = 64,
	};
}

/* One direction starts just short of the end of the 24-bit PSN space. */
static uint32_t first_psn(const struct pair *p, const struct end *e)
{
	return e == &p->a ? 0xfffffa : 0x123456;
}

struct ibv_qp_attr roce_attr(const struct pair *p, const struct end *e)
{
	return (struct ibv_qp_attr){
		.port_num = 1,
		.qkey = QKEY,
		.qp_access_flags = ACCESS_ALL,
		.ah_attr = route_to(p->addr),
		.path_mtu = IBV_MTU_1024,
		.dest_qp_num = e->peer->qp->qp_num,
		.sq_psn = first_psn(p, e),
		.rq_psn = first_psn(p, e->peer),
		.max_rd_atomic = 8,
		.max_dest_rd_atomic = 8,
		.min_rnr_timer = 12,
		.timeout = 18,
		.retry_cnt = 7,
		.rnr_retry = 7,
	};
}

/* The attributes of one step from RESET to RTS. */
int roce_step_mask(enum ibv_qp_type type, enum ibv_qp_state to)
{
	static const struct {
		int rc, ud;
	} steps[] = {
		[IBV_QPS_INIT] = {
			IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
			IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY },
		[IBV_QPS_RTR] = {
			IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
			IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
			IBV_QP_MIN_RNR_TIMER, 0 },
		[IBV_QPS_RTS] = {
			IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
			IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC, IBV_QP_SQ_PSN },
	};

	return IBV_QP_STATE | (type == IBV_QPT_RC ? steps[to].rc : steps[to].ud);
}

/* Takes @qp from RESET to RTS. */
void roce_start(struct ibv_qp *qp, struct ibv_qp_attr attr)
{
	for (attr.qp_state = IBV_QPS_INIT; attr.qp_state <= IBV_QPS_RTS; attr.qp_state++)
		expect_ok(ibv_modify_qp(qp, &attr, roce_step_mask(qp->qp_type, attr.qp_state)));
}

/* Creates whichever QP is missing. */
void roce_create(struct pair *p)
{
	struct ibv_qp_init_attr a = pair_qp_attr(p, &p->a);
	struct ibv_qp_init_attr b = pair_qp_attr(p, &p->b);

	p->a.qp = p->a.qp ?: must(ibv_create_qp(p->pd, &a));
	p->b.qp = p->b.qp ?: must(ibv_create_qp(p->pd, &b));
}

/* Creates whichever QP is missing, and starts both. */
void roce_join(struct pair *p)
{
	roce_create(p);
	roce_start(p->a.qp, roce_attr(p, &p->a));
	roce_start(p->b.qp, roce_attr(p, &p->b));
}

void set_state(struct ibv_qp *qp, enum ibv_qp_state state)
{
	struct ibv_qp_attr attr = { .qp_state = state };

	expect_ok(ibv_modify_qp(qp, &attr, IBV_QP_STATE));
}

struct ibv_qp_attr query_qp(struct ibv_qp *qp)
{
	struct ibv_qp_init_attr init;
	struct ibv_qp_attr attr;

	expect_ok(ibv_query_qp(qp, &attr, (IBV_QP_DEST_QPN << 1) - 1, &init));
	return attr;
}
