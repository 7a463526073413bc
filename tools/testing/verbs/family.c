// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Connections over IPv6, and listeners for one address family or both. */
#include "peer.h"

#define PORT	18600

/* @port is of both families, which have it in one place. */
static struct sockaddr_storage endpoint(const char *addr, uint16_t port)
{
	struct sockaddr_storage any = parse_addr(addr);

	((struct sockaddr_in *)&any)->sin_port = htobe16(port);
	return any;
}

static void listen_on_any(struct pair *p, const char *any, int one_family, uint16_t port)
{
	struct sockaddr_storage addr = endpoint(any, port);

	pair_alloc(p);
	p->events = must(rdma_create_event_channel());
	expect_ok(rdma_create_id(p->events, &p->listener, NULL, RDMA_PS_TCP));
	expect_ok(rdma_set_option(p->listener, RDMA_OPTION_ID, RDMA_OPTION_ID_AFONLY,
				  &one_family, sizeof(one_family)));
	expect_ok(rdma_bind_addr(p->listener, (struct sockaddr *)&addr));
	expect_ok(rdma_listen(p->listener, 4));
}

static void call(struct pair *p, uint16_t port)
{
	struct sockaddr_storage to = endpoint(p->addr, port);

	cm_resolve(p, (struct sockaddr *)&to);
	cm_connect(p, NULL, 0);
}

/* The listener sees the caller in the caller's own family. */
static void expect_served(struct pair *p, uint16_t port)
{
	call(p, port);
	cm_accept(p, cm_await(p, RDMA_CM_EVENT_CONNECT_REQUEST), NULL, 0);
	cm_skip(p, RDMA_CM_EVENT_ESTABLISHED);
	cm_skip(p, RDMA_CM_EVENT_ESTABLISHED);
	expect_ok(memcmp(rdma_get_peer_addr(p->b.id), rdma_get_local_addr(p->a.id),
			 strchr(p->addr, ':') ? sizeof(struct sockaddr_in6) :
						sizeof(struct sockaddr_in)));
	exercise(p);
	pair_close(p);
}

static void ipv6(void)
{
	struct pair p = { .addr = env("ADDR6") };

	pair_alloc(&p);
	cm_join(&p);
	exercise(&p);
	pair_close(&p);
}

static void dual_listener_takes(const char *addr)
{
	struct pair p = { .addr = addr };

	listen_on_any(&p, "::", 0, PORT);
	expect_served(&p, PORT);
}

static void dual_ipv4(void)
{
	dual_listener_takes(env("ADDR"));
}

static void dual_ipv6(void)
{
	dual_listener_takes(env("ADDR6"));
}

/* As the NFS server listens. */
static void one_listener_each(void)
{
	struct pair v4 = {}, v6 = { .addr = env("ADDR6") };

	listen_on_any(&v4, "0.0.0.0", 1, PORT + 1);
	listen_on_any(&v6, "::", 1, PORT + 1);
	expect_served(&v6, PORT + 1);
	expect_served(&v4, PORT + 1);
}

static void own_address_refused(void)
{
	struct sockaddr_storage to = endpoint(env("ADDR6"), PORT);
	struct pair p = { .addr = env("ADDR6") };

	pair_alloc(&p);
	expect(rdma_listen(cm_bind(&p), 4));
	expect_eq(errno, EAFNOSUPPORT);
	cm_resolve(&p, (struct sockaddr *)&to);
	expect(rdma_connect(p.a.id, &(struct rdma_conn_param){}));
	expect_eq(errno, EAFNOSUPPORT);
}

/* A caller with a better adapter gets an MPA reject, and the listener hears nothing. */
static void caller_refused(void)
{
	static const char request[28] = "MPA ID Req Frame\x00\x81";
	struct sockaddr_storage to = endpoint(env("ADDR6"), PORT + 2);
	int fd = tcp_socket(AF_INET6);
	char reply[sizeof(request)];
	struct pair p = {};

	listen_on_any(&p, "::", 0, PORT + 2);
	expect_ok(connect(fd, (struct sockaddr *)&to, sizeof(to)));
	expect_eq(write(fd, request, sizeof(request)), sizeof(request));
	expect(readable(fd, PATIENCE_MS));
	expect_eq(recv(fd, reply, sizeof(reply), MSG_WAITALL), sizeof(reply));
	expect_ok(memcmp(reply, "MPA ID Rep Frame\x20", 17));
	expect(!readable(p.events->fd, QUIET_MS));
	expect_served(&p, PORT + 2);
}

/* The group no-ipv6 is for an adapter that lacks the capability. */
const struct test family_tests[] = {
	{ "cm.ipv6", ipv6, ALL & ~ERDMA_COMPAT },
	{ "cm.dual-listener-ipv4", dual_ipv4, ADAPTERS },
	{ "cm.dual-listener-ipv6", dual_ipv6, ADAPTERS & ~ERDMA_COMPAT },
	{ "cm.one-listener-each", one_listener_each, ADAPTERS & ~ERDMA_COMPAT },
	{ "no-ipv6.own-address", own_address_refused, ERDMA_IWARP },
	{ "no-ipv6.caller", caller_refused, ERDMA_IWARP },
	{}
};
