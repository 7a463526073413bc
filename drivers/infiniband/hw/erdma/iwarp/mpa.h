/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* MPA request and reply frames (RFC 5044), in the adapter's own revision. */
#ifndef ERDMA_IWARP_MPA_H
#define ERDMA_IWARP_MPA_H

#include <linux/bits.h>
#include <linux/build_bug.h>
#include <linux/limits.h>
#include <linux/types.h>

struct socket;

/* These are the fields of the header's @flags. */
#define ERDMA_MPA_REVISION	GENMASK(7, 0)
#define ERDMA_MPA_REJECT	BIT(13)
#define ERDMA_MPA_CRC		BIT(14)
#define ERDMA_MPA_MARKERS	BIT(15)

/* This is the one field of the header's @options. */
#define ERDMA_MPA_CONGESTION	GENMASK(3, 0)

/* iw_cm passes private data up with a length of 8 bits. */
#define ERDMA_MPA_MAX_DATA	U8_MAX

/*
 * The adapter's revision adds @cookie and @options to the RFC's header. They do
 * not count in @data_length.
 */
struct erdma_mpa_header {
	char key[16];
	__be16 flags;
	__be16 data_length;
	__be32 cookie;
	__be32 options;
};

static_assert(sizeof(struct erdma_mpa_header) == 28);

enum erdma_mpa_kind { ERDMA_MPA_REQUEST, ERDMA_MPA_REPLY };

/**
 * struct erdma_mpa - a frame that is being sent or received
 * @header: the header, as it is on the wire
 * @data: the consumer's private data, which follows the header without a gap
 * @received: how many bytes of an incoming frame have arrived
 */
struct erdma_mpa {
	struct erdma_mpa_header header;
	u8 data[ERDMA_MPA_MAX_DATA];
	size_t received;
};

void erdma_mpa_build(struct erdma_mpa *mpa, enum erdma_mpa_kind kind, u16 flags,
		     u32 cookie, u8 congestion, const void *data, u8 length);
size_t erdma_mpa_size(const struct erdma_mpa *mpa);
int erdma_mpa_send(struct socket *sock, struct erdma_mpa *mpa);
int erdma_mpa_receive(struct socket *sock, struct erdma_mpa *mpa,
		      enum erdma_mpa_kind kind);

#endif
