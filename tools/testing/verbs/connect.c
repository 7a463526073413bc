// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Joining a pair through the connection manager, one step at a time. */
#include "pair.h"

struct rdma_cm_event *cm_next(struct pair *p, int ms)
{
	struct rdma_cm_event *event;

	if (!readable(p->events->fd, ms))
		fail("no connection event in %d ms", ms);
	expect_ok(rdma_get_cm_event(p->events, &event));
	return event;
}

struct rdma_cm_event *cm_await(struct pair *p, enum rdma_cm_event_type type)
{
	struct rdma_cm_event *event = cm_next(p, PATIENCE_MS);

	if (event->event != type)
		fail("%s (status %d), not %s", rdma_event_str(event->event),
		     event->status, rdma_event_str(type));
	return event;
}

void cm_skip(struct pair *p, enum rdma_cm_event_type type)
{
	expect_ok(rdma_ack_cm_event(cm_await(p, type)));
}

static struct rdma_cm_id *new_id(struct pair *p)
{
	struct rdma_cm_id *id;

	p->events = p->events ?: must(rdma_create_event_channel());
	expect_ok(rdma_create_id(p->events, &id, NULL, RDMA_PS_TCP));
	return id;
}

/* Returns an id that holds a free port of the pair's address. */
struct rdma_cm_id *cm_bind(struct pair *p)
{
	struct sockaddr_storage addr = parse_addr(p->addr);
	struct rdma_cm_id *id = new_id(p);

	expect_ok(rdma_bind_addr(id, (struct sockaddr *)&addr));
	expect(id->verbs == ctx);
	return id;
}

/* iWARP shares its ports with TCP, which the port's chooser does not know. */
void cm_listen(struct pair *p, int backlog)
{
	for (int tries = 0; tries < 8; tries++) {
		p->listener = cm_bind(p);
		if (!rdma_listen(p->listener, backlog))
			return;
		expect_eq(errno, EADDRINUSE);
		expect_ok(rdma_destroy_id(p->listener));
	}
	fail("no port to listen on");
}

static void add_qp(struct pair *p, struct end *e)
{
	struct ibv_qp_init_attr attr = pair_qp_attr(p, e);

	expect_ok(rdma_create_qp(e->id, p->pd, &attr));
	e->qp = e->id->qp;
}

/* Gives end a its id, its route and its QP. */
void cm_resolve(struct pair *p, struct sockaddr *to)
{
	struct sockaddr_storage from = parse_addr(p->addr);

	p->a.id = new_id(p);
	expect_ok(rdma_resolve_addr(p->a.id, (struct sockaddr *)&from, to,
				    PATIENCE_MS));
	cm_skip(p, RDMA_CM_EVENT_ADDR_RESOLVED);
	expect_ok(rdma_resolve_route(p->a.id, PATIENCE_MS));
	cm_skip(p, RDMA_CM_EVENT_ROUTE_RESOLVED);
	add_qp(p, &p->a);
}

static struct rdma_conn_param conn_param(const void *data, uint8_t len)
{
	return (struct rdma_conn_param){
		.private_data = data,
		.private_data_len = len,
		.responder_resources = 8,
		.initiator_depth = 8,
		.retry_count = 7,
		.rnr_retry_count = 7,
	};
}

void cm_connect(struct pair *p, const void *data, uint8_t len)
{
	struct rdma_conn_param param = conn_param(data, len);

	expect_ok(rdma_connect(p->a.id, &param));
}

/* Makes end b out of @request, and acknowledges that. */
void cm_prepare_accept(struct pair *p, struct rdma_cm_event *request)
{
	p->b.id = request->id;
	expect_ok(rdma_ack_cm_event(request));
	add_qp(p, &p->b);
}

void cm_accept(struct pair *p, struct rdma_cm_event *request, const void *data,
	       uint8_t len)
{
	struct rdma_conn_param param = conn_param(data, len);

	cm_prepare_accept(p, request);
	expect_ok(rdma_accept(p->b.id, &param));
}

void cm_join(struct pair *p)
{
	if (!p->listener)
		cm_listen(p, 4);
	cm_resolve(p, rdma_get_local_addr(p->listener));
	cm_connect(p, NULL, 0);
	cm_accept(p, cm_await(p, RDMA_CM_EVENT_CONNECT_REQUEST), NULL, 0);
	cm_skip(p, RDMA_CM_EVENT_ESTABLISHED);
	cm_skip(p, RDMA_CM_EVENT_ESTABLISHED);
}
