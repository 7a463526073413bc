// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Calling, being called and exchanging MPA frames over plain TCP. */
#include <netinet/tcp.h>

#include "peer.h"

size_t make_frame(struct frame *f, const char *key, size_t data_len)
{
	*f = (struct frame){
		.revision = ERDMA_REVISION,
		.data_len = htobe16(data_len),
	};
	memcpy(f->key, key, sizeof(f->key));
	fill_random(f->data, data_len);
	return HEADER + data_len;
}

/*
 * rdma_cm picks a listener's port without asking TCP. Without SO_REUSEADDR, a
 * socket in TIME_WAIT would keep that port from a later test for a minute.
 */
int tcp_socket(int family)
{
	int fd = socket(family, SOCK_STREAM, 0), on = 1;

	expect_ok(setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)));
	expect_ok(setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)));
	return fd;
}

void put(int fd, const void *data, size_t len)
{
	expect_eq(send(fd, data, len, MSG_NOSIGNAL), len);
}

void get_frame(int fd, struct frame *f, const char *key, size_t data_len)
{
	expect(readable(fd, PATIENCE_MS));
	expect_eq(recv(fd, f, HEADER + data_len, MSG_WAITALL), HEADER + data_len);
	expect_ok(memcmp(f->key, key, sizeof(f->key)));
	expect_eq(f->revision, ERDMA_REVISION);
	expect_eq(be16toh(f->data_len), data_len);
}

void expect_closed(int fd, int ms)
{
	struct frame ignored;

	do {
		expect(readable(fd, ms));
	} while (recv(fd, &ignored, sizeof(ignored), 0) > 0);
	expect_ok(close(fd));
}

void start_listener(struct pair *p)
{
	pair_alloc(p);
	cm_listen(p, 4);
}

int dial(struct pair *p)
{
	int fd = tcp_socket(AF_INET);

	expect_ok(connect(fd, rdma_get_local_addr(p->listener),
			  sizeof(struct sockaddr_in)));
	return fd;
}

/* The listener has reported nothing, and still takes a real connection. */
void expect_unharmed(struct pair *p)
{
	expect(!readable(p->events->fd, QUIET_MS));
	cm_join(p);
	exercise(p);
	pair_close(p);
}

/* Takes the request that @f should have raised, and returns its id. */
struct rdma_cm_id *take_request(struct pair *p, const struct frame *f)
{
	struct rdma_cm_event *event = cm_await(p, RDMA_CM_EVENT_CONNECT_REQUEST);
	const struct rdma_conn_param *conn = &event->param.conn;
	struct rdma_cm_id *id = event->id;

	expect_eq(conn->private_data_len, be16toh(f->data_len));
	expect_ok(memcmp(conn->private_data, f->data, conn->private_data_len));
	expect_ok(rdma_ack_cm_event(event));
	return id;
}

/* Has end a call a TCP socket; returns the connection, with the request read. */
int be_called(struct pair *p)
{
	struct sockaddr_storage addr = parse_addr(env("ADDR"));
	socklen_t len = sizeof(struct sockaddr_in);
	int fd, server = tcp_socket(AF_INET);
	struct frame f;

	expect_ok(bind(server, (struct sockaddr *)&addr, len));
	expect_ok(getsockname(server, (struct sockaddr *)&addr, &len));
	expect_ok(listen(server, 1));

	pair_alloc(p);
	cm_resolve(p, (struct sockaddr *)&addr);
	cm_connect(p, "hello", 5);
	expect(readable(server, PATIENCE_MS));
	fd = accept(server, NULL, NULL);
	expect_ok(close(server));

	get_frame(fd, &f, MPA_REQUEST, 5);
	expect_eq(f.flags, 0);
	expect_ok(memcmp(f.data, "hello", 5));
	return fd;
}
