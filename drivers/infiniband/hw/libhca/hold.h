/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Holds, which say what the adapter may still do with an object's memory and id.
 * "DOC: Terms" in function.h defines hold, doubt, fence and quarantine.
 */
#ifndef LIBHCA_HOLD_H
#define LIBHCA_HOLD_H

#include <linux/err.h>
#include <linux/string.h>
#include <linux/types.h>

struct hca_function;

/**
 * typedef hca_hold_t - the reasons why the adapter may still use an object
 *
 * A hold is a set, so two holds are joined with ``|``. The type is bitwise, so that
 * sparse refuses an errno or a bool in its place.
 *
 * ``HCA_RELEASED``
 *   The empty set. The adapter has never had the object, or has confirmed that it
 *   is gone.
 *
 * ``HCA_IN_DOUBT``
 *   The adapter may have the object until every doubt of the function has ended.
 *
 * ``HCA_HELD``
 *   The adapter may have the object until it is fenced.
 *
 * ``HCA_HELD_UNTIL_RESET``
 *   The object outlasts a fence, and goes only with a reset of the whole function.
 */
typedef u8 __bitwise hca_hold_t;

#define HCA_RELEASED		((__force hca_hold_t)0)
#define HCA_IN_DOUBT		((__force hca_hold_t)1)
#define HCA_HELD		((__force hca_hold_t)2)
#define HCA_HELD_UNTIL_RESET	((__force hca_hold_t)4)

/**
 * hca_cmd_in_doubt() - tell whether a command was sent and has not been answered
 * @err: the result of the command
 *
 * Context: Any context.
 * Return: true if the firmware may have run the command, or may yet do so.
 */
static inline bool hca_cmd_in_doubt(int err)
{
	return err == -ETIMEDOUT;
}

/**
 * hca_cmd_refused() - tell whether the firmware has answered a command with an error
 * @err: the result of the command, with the reply's status turned into an errno
 *
 * Context: Any context.
 * Return: true for every error but those that hca_cmd_run() itself returns.
 */
static inline bool hca_cmd_refused(int err)
{
	return err && err != -ENETDOWN && err != -EBUSY && !hca_cmd_in_doubt(err);
}

/**
 * hca_hold_after_create() - get the hold on an object after its create command
 * @err: the result of the command
 *
 * Context: Any context.
 * Return: HCA_HELD if the object exists, HCA_IN_DOUBT if that is not known, and
 * otherwise HCA_RELEASED.
 */
static inline hca_hold_t hca_hold_after_create(int err)
{
	if (!err)
		return HCA_HELD;
	return hca_cmd_in_doubt(err) ? HCA_IN_DOUBT : HCA_RELEASED;
}

/**
 * hca_hold_after_destroy() - get the hold on an object after its destroy command
 * @err: the result of the command
 *
 * Context: Any context.
 * Return: HCA_RELEASED if the command has succeeded, and otherwise HCA_HELD.
 */
static inline hca_hold_t hca_hold_after_destroy(int err)
{
	return err ? HCA_HELD : HCA_RELEASED;
}

/**
 * hca_hold_after_run() - get the hold on memory that a command uses only while it runs
 * @err: the result of the command, such as a query
 *
 * Context: Any context.
 * Return: HCA_IN_DOUBT if the command may still run, and otherwise HCA_RELEASED.
 */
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
 * hca_retire() - release a resource at once, or put it into quarantine
 * @fn: the function
 * @hold: the adapter's hold on the resource
 * @bytes: the memory that the resource occupies, for the quarantine's counter
 * @release: frees the resource, given @res or a copy of it
 * @res: describes the resource, and contains no pointer to itself
 * @size: the size of @res in bytes
 *
 * ib_core frees the objects that embed @res, so the quarantine keeps a copy. @res
 * is zeroed in either case.
 *
 * The quarantine can outlast a driver's module. A driver may therefore pass a
 * @release of its own only if it always ends @hold before its down() op returns.
 *
 * Context: Process context. May sleep.
 */
static inline void hca_retire(struct hca_function *fn, hca_hold_t hold, size_t bytes,
			      void (*release)(void *res), void *res, size_t size)
{
	bool quarantined = false;

	if (unlikely(hold))
		quarantined = hca_quarantine(fn, hold, bytes, release, res, size);
	if (!quarantined)
		release(res);
	memset(res, 0, size);
}

#endif
