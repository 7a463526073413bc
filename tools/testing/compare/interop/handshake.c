// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * One end of two connection attempts, each with private data both ways: the
 * server rejects the first and accepts the second.
 */
#include <err.h>
#include <netdb.h>
#include <stdbool.h>
#include <string.h>

#include <rdma/rdma_cma.h>

#define RESOLVE_MS	20000

static const char request[] = "the client asks to be connected";
static const char refusal[] = "the server says no";
static const char welcome[] = "the server says yes, with an odd length";

static struct rdma_event_channel *channel;

static void must(int failed, const char *what)
{
	if (failed)
		err(1, "%s", what);
}

/* RoCE pads private data; iWARP does not. */
static struct rdma_cm_id *await(enum rdma_cm_event_type type, const char *text)
{
	const struct rdma_conn_param *param;
	struct rdma_cm_event *event;
	struct rdma_cm_id *id;

	must(rdma_get_cm_event(channel, &event), "rdma_get_cm_event");
	param = &event->param.conn;
	if (event->event != type)
		errx(1, "%s with status %d, not %s", rdma_event_str(event->event), event->status,
		     rdma_event_str(type));
	if (text && (param->private_data_len <= strlen(text) ||
		     memcmp(param->private_data, text, strlen(text) + 1)))
		errx(1, "%s lacks its private data", rdma_event_str(type));
	id = event->id;
	rdma_ack_cm_event(event);
	return id;
}

static struct rdma_cm_id *create_id(void)
{
	struct rdma_cm_id *id;

	must(rdma_create_id(channel, &id, NULL, RDMA_PS_TCP), "rdma_create_id");
	return id;
}

static void offer(struct rdma_cm_id *id, const char *text,
		  int (*call)(struct rdma_cm_id *id, struct rdma_conn_param *param))
{
	struct ibv_qp_init_attr attr = { .cap = { 4, 4, 1, 1, 0 }, .qp_type = IBV_QPT_RC };
	struct rdma_conn_param param = {
		.private_data = text,
		.private_data_len = strlen(text) + 1,
		.responder_resources = 1,
		.initiator_depth = 1,
	};

	must(rdma_create_qp(id, NULL, &attr), "rdma_create_qp");
	must(call(id, &param), "connecting");
}

static void serve(struct sockaddr *address)
{
	struct rdma_cm_id *id = create_id();

	must(rdma_bind_addr(id, address) || rdma_listen(id, 2), "listening");
	id = await(RDMA_CM_EVENT_CONNECT_REQUEST, request);
	must(rdma_reject(id, refusal, sizeof(refusal)) || rdma_destroy_id(id), "rdma_reject");
	offer(await(RDMA_CM_EVENT_CONNECT_REQUEST, request), welcome, rdma_accept);
	await(RDMA_CM_EVENT_ESTABLISHED, NULL);
	await(RDMA_CM_EVENT_DISCONNECTED, NULL);
}

static struct rdma_cm_id *dial(struct sockaddr *address)
{
	struct rdma_cm_id *id = create_id();

	must(rdma_resolve_addr(id, NULL, address, RESOLVE_MS), "rdma_resolve_addr");
	await(RDMA_CM_EVENT_ADDR_RESOLVED, NULL);
	must(rdma_resolve_route(id, RESOLVE_MS), "rdma_resolve_route");
	await(RDMA_CM_EVENT_ROUTE_RESOLVED, NULL);
	offer(id, request, rdma_connect);
	return id;
}

static void call(struct sockaddr *address)
{
	struct rdma_cm_id *id = dial(address);

	await(RDMA_CM_EVENT_REJECTED, refusal);
	rdma_destroy_qp(id);
	rdma_destroy_id(id);
	id = dial(address);
	await(RDMA_CM_EVENT_ESTABLISHED, welcome);
	must(rdma_disconnect(id), "rdma_disconnect");
}

int main(int argc, char **argv)
{
	const struct addrinfo numeric = { .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV };
	bool server = argc == 4 && !strcmp(argv[1], "-s");
	struct addrinfo *address;

	if (argc != 4 || (!server && strcmp(argv[1], "-c")) ||
	    getaddrinfo(argv[2], argv[3], &numeric, &address))
		errx(2, "usage: hca-handshake -s|-c ADDRESS PORT");
	channel = rdma_create_event_channel();
	must(!channel, "rdma_create_event_channel");
	(server ? serve : call)(address->ai_addr);
	return 0;
}
