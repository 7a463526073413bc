// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Builds, sends and receives MPA frames. Nothing here waits for the peer. */

#include <linux/bitfield.h>
#include <linux/net.h>
#include <linux/socket.h>
#include <linux/string.h>
#include <linux/uio.h>

#include "iwarp/mpa.h"

/* This is revision 1, with the top bit set for the adapter's extension. */
#define ERDMA_MPA_OUR_REVISION	0x81

/* Every revision has this part of the header. */
#define ERDMA_MPA_BASE_SIZE	offsetof(struct erdma_mpa_header, cookie)

static const char *const erdma_mpa_keys[] = {
	[ERDMA_MPA_REQUEST] = "MPA ID Req Frame",
	[ERDMA_MPA_REPLY] = "MPA ID Rep Frame",
};

/**
 * erdma_mpa_build() - build a frame to send
 * @mpa: receives the frame
 * @kind: whether it is a request or a reply
 * @flags: ERDMA_MPA_REJECT or 0
 * @cookie: the adapter's name for the QP
 * @congestion: the congestion control algorithm
 * @data: the consumer's private data; may be NULL if @length is 0
 * @length: the size of @data in bytes
 *
 * Context: Any context.
 */
void erdma_mpa_build(struct erdma_mpa *mpa, enum erdma_mpa_kind kind, u16 flags,
		     u32 cookie, u8 congestion, const void *data, u8 length)
{
	struct erdma_mpa_header *header = &mpa->header;

	memcpy(header->key, erdma_mpa_keys[kind], sizeof(header->key));
	header->flags = cpu_to_be16(flags | ERDMA_MPA_OUR_REVISION);
	header->data_length = cpu_to_be16(length);
	header->cookie = cpu_to_be32(cookie);
	header->options = be32_encode_bits(congestion, ERDMA_MPA_CONGESTION);
	if (length)
		memcpy(mpa->data, data, length);
}

/**
 * erdma_mpa_size() - tell the size of a frame on the wire
 * @mpa: the frame
 *
 * Context: Any context.
 * Return: The size of the header and the private data in bytes.
 */
size_t erdma_mpa_size(const struct erdma_mpa *mpa)
{
	return sizeof(mpa->header) + be16_to_cpu(mpa->header.data_length);
}

/**
 * erdma_mpa_send() - send a frame
 * @sock: the connection
 * @mpa: the frame
 *
 * A new socket has room for a whole frame, so a short write is an error.
 *
 * Context: Process context. May sleep. Takes the socket's lock.
 * Return: 0, -ENOBUFS if the socket does not take the whole frame, or the
 * socket's error.
 */
int erdma_mpa_send(struct socket *sock, struct erdma_mpa *mpa)
{
	struct msghdr msg = { .msg_flags = MSG_DONTWAIT | MSG_NOSIGNAL };
	struct kvec frame = { mpa, erdma_mpa_size(mpa) };
	int sent;

	sent = kernel_sendmsg(sock, &msg, &frame, 1, frame.iov_len);
	if (sent == frame.iov_len)
		return 0;
	if (sent < 0 && sent != -EAGAIN)
		return sent;
	return -ENOBUFS;
}

static int erdma_mpa_read(struct socket *sock, void *to, size_t size)
{
	struct kvec vec = { to, size };
	struct msghdr msg = {};

	return kernel_recvmsg(sock, &msg, &vec, 1, size, MSG_DONTWAIT);
}

/* Reads until the first @size bytes of the frame are there. */
static int erdma_mpa_fill(struct socket *sock, struct erdma_mpa *mpa, size_t size)
{
	while (mpa->received < size) {
		int got;

		got = erdma_mpa_read(sock, (void *)mpa + mpa->received, size - mpa->received);
		if (got < 0)
			return got;
		if (!got)
			return -ECONNRESET;
		mpa->received += got;
	}
	return 0;
}

/**
 * erdma_mpa_receive() - take what has arrived of a frame
 * @sock: the connection
 * @mpa: the frame so far
 * @kind: what the peer should send
 *
 * Context: Process context. May sleep. Takes the socket's lock.
 * Return: 0 once the frame is whole, -EAGAIN before that, -EPROTO if it is not
 * a frame that we can take, or the socket's error.
 */
int erdma_mpa_receive(struct socket *sock, struct erdma_mpa *mpa,
		      enum erdma_mpa_kind kind)
{
	struct erdma_mpa_header *header = &mpa->header;
	u8 extra;
	int err;

	err = erdma_mpa_fill(sock, mpa, ERDMA_MPA_BASE_SIZE);
	if (err)
		return err;

	if (memcmp(header->key, erdma_mpa_keys[kind], sizeof(header->key)) ||
	    be16_get_bits(header->flags, ERDMA_MPA_REVISION) != ERDMA_MPA_OUR_REVISION ||
	    be16_to_cpu(header->data_length) > ERDMA_MPA_MAX_DATA)
		return -EPROTO;

	err = erdma_mpa_fill(sock, mpa, erdma_mpa_size(mpa));
	if (err)
		return err;

	/*
	 * The adapter takes the stream over at the frame's end, and would miss
	 * any bytes that the host has received beyond it.
	 */
	if (erdma_mpa_read(sock, &extra, sizeof(extra)) > 0)
		return -EPROTO;
	return 0;
}
