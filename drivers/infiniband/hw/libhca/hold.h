/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the adapter may still do with an object's memory and id. */
#ifndef LIBHCA_HOLD_H
#define LIBHCA_HOLD_H

#include <linux/err.h>
#include <linux/string.h>
#include <linux/types.h>

struct hca_function;

/*
 * A hold is a set of reasons, so holds are joined with "|". sparse refuses an
 * errno or a bool in the place of one.
 */
typedef u8 __bitwise hca_hold_t;

/* The adapter has never had the object, or has confirmed that it is gone. */
#define HCA_RELEASED		((__force hca_hold_t)0)
/* It may have the object until every doubt has ended; see hca_doubt_begin(). */
#define HCA_IN_DOUBT		((__force hca_hold_t)1)
/* It may have the object until it is fenced. */
#define HCA_HELD		((__force hca_hold_t)2)
/* The object outlasts a fence, and goes only with a reset of the whole function. */
#define HCA_HELD_UNTIL_RESET	((__force hca_hold_t)4)

/* Whether a command that returned @err was sent, and has not been answered. */
static inline bool hca_cmd_in_doubt(int err)
{
	return err == -ETIMEDOUT;
}

/* Whether the firmware has answered a command that returned @err, and said no. */
static inline bool hca_cmd_refused(int err)
{
	return err && err != -ENETDOWN && err != -EBUSY && !hca_cmd_in_doubt(err);
}

/* The hold on an object whose create command has returned @err. */
static inline hca_hold_t hca_hold_after_create(int err)
{
	if (!err)
		return HCA_HELD;
	return hca_cmd_in_doubt(err) ? HCA_IN_DOUBT : HCA_RELEASED;
}

/* The hold on an object whose destroy command has returned @err. */
static inline hca_hold_t hca_hold_after_destroy(int err)
{
	return err ? HCA_HELD : HCA_RELEASED;
}

/* The hold on memory that a command, such as a query, uses only while it runs. */
static inline hca_hold_t hca_hold_after_run(int err)
{
	return hca_cmd_in_doubt(err) ? HCA_IN_DOUBT : HCA_RELEASED;
}

void hca_doubt_begin(struct hca_function *fn);
void hca_doubt_end(struct hca_function *fn);
void hca_quarantine_lift(struct hca_function *fn, hca_hold_t ended);
bool hca_quarantine(struct hca_function *fn, hca_hold_t hold, size_t bytes,
		    void (*release)(void *res), const void *res, size_t size);

/**
 * hca_retire() - release a resource as soon as the adapter cannot be using it
 * @fn: the function
 * @hold: the adapter's on the resource
 * @bytes: the memory that the resource ties up
 * @release: frees the resource
 * @res: describes the resource, and holds no pointer to itself
 * @size: of @res
 *
 * ib_core frees the objects that embed @res, so the quarantine keeps a copy.
 * @res is zeroed.
 *
 * Context: may sleep.
 */
static inline void hca_retire(struct hca_function *fn, hca_hold_t hold, size_t bytes,
			      void (*release)(void *res), void *res, size_t size)
{
	if (likely(!hold) || !hca_quarantine(fn, hold, bytes, release, res, size))
		release(res);
	memset(res, 0, size);
}

#endif
