// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The iWARP connection manager against a peer that misbehaves. */
#include "peer.h"

/* No handshake may stay open longer, however the peer behaves. */
#define GIVE_UP_MS	35000

enum flaw { BAD_KEY, BAD_REVISION, MARKERS, OVERSIZED, HUGE_LENGTH, FLAWS };

static size_t flawed_frame(struct frame *f, const char *key, enum flaw flaw)
{
	size_t len = make_frame(f, key, flaw == OVERSIZED ? sizeof(f->data) : 0);

	if (flaw == BAD_KEY)
		f->key[15] = '?';
	else if (flaw == BAD_REVISION)
		f->revision = 77;
	else if (flaw == MARKERS)
		f->flags = MPA_MARKERS;
	else if (flaw == HUGE_LENGTH)
		f->data_len = 0xffff;
	return len;
}

static void trickle(int fd, const void *data, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		put(fd, data + i, 1);
		usleep(3000);
	}
}

static void reset(int fd)
{
	struct linger now = { .l_onoff = 1 };

	expect_ok(setsockopt(fd, SOL_SOCKET, SO_LINGER, &now, sizeof(now)));
	expect_ok(close(fd));
}

static void bad_requests(void)
{
	struct pair p = {};
	struct frame f;

	start_listener(&p);
	for (enum flaw flaw = 0; flaw < FLAWS; flaw++) {
		int fd = dial(&p);

		put(fd, &f, flawed_frame(&f, MPA_REQUEST, flaw));
		/* Sooner than a timeout would close it. */
		expect_closed(fd, 5000);
	}
	expect_unharmed(&p);
}

static void callers_vanish(void)
{
	static const size_t cuts[] = { 0, 7, 20, HEADER, HEADER + 9 };
	struct pair p = {};
	struct frame f;

	start_listener(&p);
	make_frame(&f, MPA_REQUEST, 10);
	for (size_t i = 0; i < 2 * ARRAY_SIZE(cuts); i++) {
		int fd = dial(&p);

		put(fd, &f, cuts[i / 2]);
		usleep(10000);
		if (i % 2) {
			reset(fd);
		} else {
			expect_ok(shutdown(fd, SHUT_WR));
			expect_closed(fd, 5000);
		}
	}
	expect_unharmed(&p);
}

static void caller_trickles(void)
{
	struct rdma_cm_id *id;
	struct pair p = {};
	struct frame f;
	int fd;

	start_listener(&p);
	fd = dial(&p);
	trickle(fd, &f, make_frame(&f, MPA_REQUEST, 20));
	id = take_request(&p, &f);
	expect_ok(rdma_reject(id, "no", 2));

	get_frame(fd, &f, MPA_REPLY, 2);
	expect_eq(f.flags, MPA_REJECT);
	expect_ok(memcmp(f.data, "no", 2));
	expect_closed(fd, PATIENCE_MS);
	expect_ok(rdma_destroy_id(id));
	expect_unharmed(&p);
}

static void caller_gone_before_accept(void)
{
	struct rdma_conn_param param = {};
	struct ibv_qp_init_attr attr;
	struct pair p = {};
	struct frame f;
	int fd;

	start_listener(&p);
	fd = dial(&p);
	put(fd, &f, make_frame(&f, MPA_REQUEST, 4));
	p.b.id = take_request(&p, &f);
	reset(fd);
	usleep(QUIET_MS * 1000);

	attr = pair_qp_attr(&p, &p.b);
	expect_ok(rdma_create_qp(p.b.id, p.pd, &attr));
	p.b.qp = p.b.id->qp;
	expect(rdma_accept(p.b.id, &param));
	pair_close(&p);
}

static void listener_closes_on_callers(void)
{
	struct pair p = {};
	int fd[3];

	start_listener(&p);
	for (size_t i = 0; i < ARRAY_SIZE(fd); i++) {
		fd[i] = dial(&p);
		put(fd[i], MPA_REQUEST, 4 * i);
	}
	usleep(QUIET_MS * 1000);
	pair_close(&p);
	for (size_t i = 0; i < ARRAY_SIZE(fd); i++)
		expect_closed(fd[i], 5000);
}

/* Returns the status of the one event that ends the call. */
static int call_fails(struct pair *p, int ms)
{
	struct rdma_cm_event *event = cm_next(p, ms);
	int status = event->status;

	expect(event->event != RDMA_CM_EVENT_ESTABLISHED && status < 0);
	expect_ok(rdma_ack_cm_event(event));
	pair_close(p);
	return status;
}

static void bad_replies(void)
{
	for (enum flaw flaw = 0; flaw < FLAWS; flaw++) {
		struct pair p = {};
		int fd = be_called(&p);
		struct frame f;

		put(fd, &f, flawed_frame(&f, MPA_REPLY, flaw));
		expect(call_fails(&p, PATIENCE_MS) != -ETIMEDOUT);
		expect_closed(fd, PATIENCE_MS);
	}
}

static void callee_vanishes(void)
{
	for (int i = 0; i < 4; i++) {
		struct pair p = {};
		int fd = be_called(&p);

		put(fd, MPA_REPLY, i / 2 * 10);
		if (i % 2)
			reset(fd);
		else
			expect_ok(close(fd));
		expect(call_fails(&p, PATIENCE_MS) != -ETIMEDOUT);
	}
}

static void callee_trickles(void)
{
	struct rdma_cm_event *event;
	struct pair p = {};
	int fd = be_called(&p);
	struct frame f;
	size_t len = make_frame(&f, MPA_REPLY, 20);

	f.flags = MPA_REJECT;
	trickle(fd, &f, len);
	event = cm_await(&p, RDMA_CM_EVENT_REJECTED);
	expect_eq(event->param.conn.private_data_len, 20);
	expect_ok(memcmp(event->param.conn.private_data, f.data, 20));
	expect_ok(rdma_ack_cm_event(event));
	pair_close(&p);
	expect_closed(fd, PATIENCE_MS);
}

static void caller_gives_up(void)
{
	struct pair p = {};
	int fd = be_called(&p);

	pair_close(&p);
	expect_closed(fd, 5000);
}

/* All at once, to wait for one timeout only. Dripping must not extend it. */
static void silent_peers(void)
{
	struct pair listener = {}, caller = {};
	int64_t start = now_ms();
	int silent, drips, callee;
	struct frame f;

	start_listener(&listener);
	silent = dial(&listener);
	drips = dial(&listener);
	callee = be_called(&caller);

	make_frame(&f, MPA_REQUEST, 200);
	for (const uint8_t *next = (void *)&f; !readable(drips, 1000); next++) {
		expect(now_ms() - start < GIVE_UP_MS);
		send(drips, next, 1, MSG_NOSIGNAL);
	}
	expect_closed(drips, 0);
	expect_closed(silent, PATIENCE_MS);
	expect_eq(call_fails(&caller, PATIENCE_MS), -ETIMEDOUT);
	expect_closed(callee, PATIENCE_MS);
	expect_unharmed(&listener);
}

/* The top bit of a cookie would tell the adapter that the stream is IPv6. */
static void cookie_claims_ipv6(void)
{
	struct rdma_conn_param param = {};
	struct ibv_qp_init_attr attr;
	struct pair p = {};
	struct rdma_cm_id *id;
	struct frame f;
	size_t len = make_frame(&f, MPA_REQUEST, 0);
	int fd;

	start_listener(&p);
	fd = dial(&p);
	f.cookie = htobe32(0x80000001);
	put(fd, &f, len);
	id = take_request(&p, &f);
	attr = pair_qp_attr(&p, &p.b);
	expect_ok(rdma_create_qp(id, p.pd, &attr));
	expect(rdma_accept(id, &param));
	expect_eq(errno, EPROTO);
	expect_closed(fd, PATIENCE_MS);
	rdma_destroy_qp(id);
	expect_ok(rdma_destroy_id(id));
	expect_unharmed(&p);
}

/* rdma_cm has chosen the caller's port, and a TCP listener has it. */
static void source_port_taken(void)
{
	int fd = socket(AF_INET, SOCK_STREAM, 0);
	struct pair p = {};

	start_listener(&p);
	cm_resolve(&p, rdma_get_local_addr(p.listener));
	if (bind(fd, rdma_get_local_addr(p.a.id), sizeof(struct sockaddr_in)))
		expect_eq(errno, EADDRINUSE);
	else
		expect_ok(listen(fd, 1));
	cm_connect(&p, NULL, 0);
	cm_accept(&p, cm_await(&p, RDMA_CM_EVENT_CONNECT_REQUEST), NULL, 0);
	cm_skip(&p, RDMA_CM_EVENT_ESTABLISHED);
	cm_skip(&p, RDMA_CM_EVENT_ESTABLISHED);
	exercise(&p);
	pair_close(&p);
}

const struct test mpa_tests[] = {
	{ "mpa.bad-requests", bad_requests, ERDMA_IWARP },
	{ "mpa.callers-vanish", callers_vanish, ERDMA_IWARP },
	{ "mpa.caller-trickles", caller_trickles, ERDMA_IWARP },
	{ "mpa.gone-before-accept", caller_gone_before_accept, ERDMA_IWARP },
	{ "mpa.listener-closes", listener_closes_on_callers, ERDMA_IWARP },
	{ "mpa.bad-replies", bad_replies, ERDMA_IWARP },
	{ "mpa.callee-vanishes", callee_vanishes, ERDMA_IWARP },
	{ "mpa.callee-trickles", callee_trickles, ERDMA_IWARP },
	{ "mpa.caller-gives-up", caller_gives_up, ERDMA_IWARP },
	{ "mpa.cookie-claims-ipv6", cookie_claims_ipv6, ERDMA_IWARP },
	{ "mpa.source-port-taken", source_port_taken, ERDMA_IWARP },
	{ "timeout.silent-peers", silent_peers, ERDMA_IWARP },
	{}
};
