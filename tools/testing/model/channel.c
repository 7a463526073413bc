// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A connection between two models: packets, as they are in memory, over a unix socket. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

#include "channel.h"

static u8 *make_room(struct buffer *b, size_t size)
{
	if (b->start) {
		memmove(b->bytes, b->bytes + b->start, b->end - b->start);
		b->end -= b->start;
		b->start = 0;
	}
	if (b->end + size > b->capacity) {
		b->capacity = 2 * (b->end + size);
		b->bytes = realloc(b->bytes, b->capacity);
		if (!b->bytes)
			die("out of memory");
	}
	return b->bytes + b->end;
}

static void flush(struct channel *channel)
{
	struct buffer *out = &channel->out;
	ssize_t count = send(channel->peer.fd, out->bytes + out->start, out->end - out->start,
			     MSG_DONTWAIT);

	if (count > 0)
		out->start += count;
	channel->peer.want_write = out->start != out->end;
}

void channel_send(struct channel *channel, const struct rdma_packet *packet)
{
	size_t size = sizeof(*packet) + packet->size;

	if (!channel->connected)
		return;
	memcpy(make_room(&channel->out, size), packet, size);
	channel->out.end += size;
	flush(channel);
}

/* NULL until a whole packet has come. */
static struct rdma_packet *take_packet(struct buffer *in)
{
	struct rdma_packet header, *packet;

	if (in->end - in->start < sizeof(header))
		return NULL;
	memcpy(&header, in->bytes + in->start, sizeof(header));
	if (in->end - in->start < sizeof(header) + header.size)
		return NULL;
	packet = packet_new(header.size);
	memcpy(packet, in->bytes + in->start, sizeof(header) + header.size);
	in->start += sizeof(header) + header.size;
	return packet;
}

static void peer_ready(struct watch *peer)
{
	const size_t chunk = BIT(18);
	struct channel *channel = container_of(peer, struct channel, peer);
	ssize_t count = recv(peer->fd, make_room(&channel->in, chunk), chunk, MSG_DONTWAIT);
	struct rdma_packet *packet;

	if (!count || (count < 0 && errno != EAGAIN)) {
		channel->connected = false;
		watch_close(peer);
		return;
	}
	if (count > 0)
		channel->in.end += count;
	/* The guest may have rung for a receive before it told its peer to send. */
	vfio_drain();
	while ((packet = take_packet(&channel->in))) {
		channel->receive(packet);
		free(packet);
	}
	if (peer->want_write)
		flush(channel);
}

static void attach(struct channel *channel, int fd)
{
	channel->peer.fd = fd;
	channel->peer.ready = peer_ready;
	watch_add(&channel->peer);
	channel->connected = true;
	if (channel->greet)
		channel->greet();
}

static void listener_ready(struct watch *listener)
{
	attach(container_of(listener, struct channel, listener), accept(listener->fd, NULL, NULL));
	watch_close(listener);
}

/* The model that starts first makes the socket, and the second finds it. */
void channel_open(struct channel *channel, const char *path)
{
	int directory = open(dirname(strdupa(path)), O_RDONLY);

	if (directory < 0 || flock(directory, LOCK_EX))
		die("cannot lock the directory of %s: %m", path);
	channel->came_second = !access(path, F_OK);
	if (channel->came_second) {
		attach(channel, unix_connect(path));
	} else {
		channel->listener.fd = unix_listen(path);
		channel->listener.ready = listener_ready;
		watch_add(&channel->listener);
	}
	close(directory);
}
