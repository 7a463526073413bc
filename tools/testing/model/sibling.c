// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The other function of an adapter with two ports, which is another process. The two share
 * some memory and a socket. The second can lend its port to the first: it then passes the
 * first one's RoCE to and from its own wire.
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "channel.h"

#define SHARED_BYTES	4096

static void receive(struct rdma_packet *packet);

static struct channel sibling = { .receive = receive };
static u8 *shared;

bool sibling_exists(void)
{
	return shared;
}

bool sibling_is_first(void)
{
	return sibling.came_second;
}

void *sibling_share(size_t size)
{
	static size_t used;
	size_t start = used;

	if (!shared)
		return zalloc(size);
	used += div_round_up(size, sizeof(u64)) * sizeof(u64);
	if (used > SHARED_BYTES)
		die("the functions share more than %d bytes", SHARED_BYTES);
	return shared + start;
}

void sibling_send(const struct rdma_packet *packet)
{
	channel_send(&sibling, packet);
}

void sibling_tell(unsigned int news)
{
	sibling_send(&(struct rdma_packet){ .kind = PACKET_NEWS, .imm = news });
}

static void receive(struct rdma_packet *packet)
{
	struct rdma_packet *answer = NULL;

	if (packet->kind == PACKET_NEWS)
		adapter->hear(packet->imm);
	else if (!sibling_is_first())
		answer = wire_deliver(packet, RDMA_SIBLINGS_PORT);
	else if (wire_connected())
		wire_send(packet);
	else if (packet->kind == PACKET_REQUEST)
		answer = respond_lost(packet);

	if (answer)
		sibling_send(answer);
	free(answer);
}

void sibling_open(const char *path)
{
	char *name;
	int fd;

	if (!adapter->hear)
		die("--sibling: %s has only one function", adapter->name);
	if (asprintf(&name, "%s.memory", path) < 0)
		die("out of memory");
	fd = open(name, O_RDWR | O_CREAT, 0600);
	if (fd < 0 || ftruncate(fd, SHARED_BYTES))
		die("cannot make %s: %m", name);
	shared = mmap(NULL, SHARED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (shared == MAP_FAILED)
		die("cannot map %s: %m", name);
	close(fd);
	free(name);
	channel_open(&sibling, path);
}
