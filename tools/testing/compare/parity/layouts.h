/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the steps of hca-layouts share. */
#ifndef PARITY_LAYOUTS_H
#define PARITY_LAYOUTS_H

#include <infiniband/verbs.h>

#define PAGE		4096UL
#define COUNT(a)	(sizeof(a) / sizeof(*(a)))

extern struct ibv_context *context;
extern struct ibv_pd *pd;

/* layouts.c */
void *made(void *object, const char *what);
void done(int error, const char *what);
char *repeated(size_t size, size_t count, unsigned int flags);

/* uverbs.c */
void rereg(void);
void dmabuf(void);
void windows(void);

#endif
