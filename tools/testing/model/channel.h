/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the wire to another host and the connection to a sibling function have in common. */
#ifndef MODEL_CHANNEL_H
#define MODEL_CHANNEL_H

#include "core.h"
#include "transport.h"

/* Neither end ever blocks, for both may be sending more than the socket holds. */
struct buffer {
	u8 *bytes;
	size_t start;
	size_t end;
	size_t capacity;
};

struct channel {
	/* It may change the packet, but not keep it. */
	void (*receive)(struct rdma_packet *packet);
	/* Optional: the other model has connected. */
	void (*greet)(void);
	bool connected;
	bool came_second;
	struct watch listener;
	struct watch peer;
	struct buffer in;
	struct buffer out;
};

void channel_open(struct channel *channel, const char *path);
/* The packet is discarded unless the other model is there. */
void channel_send(struct channel *channel, const struct rdma_packet *packet);

#endif
