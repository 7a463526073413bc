// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The cable from this function's port to a model in another host. */
#include "channel.h"

static void receive(struct rdma_packet *packet);
static void report_plug(void);

static struct channel cable = { .receive = receive, .greet = report_plug };
static u64 *sent, *received, *signals;
static bool unplugged;

bool wire_connected(void)
{
	return cable.connected;
}

void wire_send(const struct rdma_packet *packet)
{
	if (!wire_connected())
		return;
	*sent += packet->kind == PACKET_REQUEST;
	channel_send(&cable, packet);
}

void wire_send_frame(const void *frame, size_t size)
{
	struct rdma_packet *packet;

	if (!wire_connected())
		return;
	packet = packet_new(size);
	packet->kind = PACKET_FRAME;
	memcpy(packet->payload, frame, size);
	wire_send(packet);
	free(packet);
}

const char *wire_signal(void)
{
	if (!wire_connected())
		return "no second model is connected";
	wire_send(&(struct rdma_packet){ .kind = PACKET_SIGNAL });
	return NULL;
}

static void report_plug(void)
{
	wire_send(&(struct rdma_packet){ .kind = PACKET_PLUG, .imm = !unplugged });
}

void wire_plug(bool plugged)
{
	unplugged = !plugged;
	report_plug();
}

/* Takes a request or an answer that has arrived by @port. The caller frees what is returned. */
struct rdma_packet *wire_deliver(struct rdma_packet *packet, enum rdma_port port)
{
	if (packet->kind != PACKET_REQUEST) {
		requester_answered(packet);
		return NULL;
	}
	if (!rdma_port_is_up(port))
		return respond_lost(packet);
	packet->responder_port = port;
	return respond(packet);
}

static bool is_for_sibling(const struct rdma_packet *packet)
{
	if (packet->kind == PACKET_REQUEST)
		return rdma_ops->lends_port && rdma_ops->lends_port();
	return packet->requester_port == RDMA_SIBLINGS_PORT;
}

static void receive_roce(struct rdma_packet *packet)
{
	struct rdma_packet *answer;

	*received += packet->kind == PACKET_REQUEST;
	if (is_for_sibling(packet)) {
		sibling_send(packet);
		return;
	}
	answer = wire_deliver(packet, RDMA_OWN_PORT);
	if (answer)
		wire_send(answer);
	free(answer);
}

static void receive(struct rdma_packet *packet)
{
	switch (packet->kind) {
	case PACKET_SIGNAL:
		++*signals;
		break;
	case PACKET_FRAME:
		if (adapter->receive)
			adapter->receive(packet->payload, packet->size);
		break;
	case PACKET_PLUG:
		if (adapter->far_end)
			adapter->far_end(packet->imm);
		break;
	default:
		receive_roce(packet);
	}
}

void wire_open(const char *path)
{
	sent = counter("wire.sent");
	received = counter("wire.received");
	signals = counter("wire.signals");
	channel_open(&cable, path);
}
