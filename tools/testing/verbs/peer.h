/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* An iWARP peer that is a plain TCP socket of this process, on the device's own address. */
#ifndef VERBS_PEER_H
#define VERBS_PEER_H

#include <endian.h>

#include "pair.h"

#define MPA_REQUEST	"MPA ID Req Frame"
#define MPA_REPLY	"MPA ID Rep Frame"
#define MPA_MARKERS	0x80
#define MPA_CRC		0x40
#define MPA_REJECT	0x20
#define MPA_DATA_MAX	512
#define ERDMA_REVISION	129

/* RFC 5044's header, then erdma's extension, which @data_len does not count. */
struct frame {
	char key[16];
	uint8_t flags;
	uint8_t revision;
	__be16 data_len;
	__be32 cookie;
	__be32 congestion_control;
	uint8_t data[MPA_DATA_MAX + 1];
};

#define HEADER	offsetof(struct frame, data)

size_t make_frame(struct frame *f, const char *key, size_t data_len);
int tcp_socket(int family);
void put(int fd, const void *data, size_t len);
void get_frame(int fd, struct frame *f, const char *key, size_t data_len);
void expect_closed(int fd, int ms);
void start_listener(struct pair *p);
int dial(struct pair *p);
void expect_unharmed(struct pair *p);
struct rdma_cm_id *take_request(struct pair *p, const struct frame *f);
int be_called(struct pair *p);

#endif
