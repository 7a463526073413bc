/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The record of what a driver sent, one line each:
 *
 *	STREAM NAME HEX FIELD=VALUE...
 *
 * HEX is every byte as received, but for the bits that have been lifted out
 * into fields. Lift what differs from run to run (addresses, ids, cookies) and
 * what a driver may choose (depths); all else is compared bit by bit. Order
 * counts only within a stream. "mark NAME" on the control socket starts a
 * section, and two traces are compared section by section. Three streams are
 * special: order does not count in "setup"; in "async", which is for what
 * interrupts and timers cause, neither order, number nor section counts; and in
 * "state", whose records each replace the one before, a section's last of each
 * name counts.
 *
 * A field is the bits @mask of the little-endian 64 bits at byte @offset.
 * Outside trace_begin() and trace_end(), and without --trace, calls do nothing.
 */
#ifndef MODEL_TRACE_H
#define MODEL_TRACE_H

#include "model.h"

bool tracing(void);
/* Declares, in init(), a record that a workload must reach to be complete. */
void trace_opcode(const char *stream, const char *name);
/* @stream is "reg", "cmd", "sq", "rq", "db" or the like; @name is the opcode's. */
void trace_begin(const char *stream, const char *name, const void *bytes, size_t len);
/* The next trace_begin() also ends a record. */
void trace_end(void);

/* Shown as a number. */
void trace_value(const char *field, size_t offset, u64 mask);
/* Shown as "0" or "set": an address. */
void trace_address(const char *field, size_t offset, u64 mask);
/* Shown as "*": a cookie, for which zero is a value like any other. */
void trace_cookie(const char *field, size_t offset, u64 mask);
/*
 * Shown as "qp#2": the second id of that kind to appear in this section. An id
 * that is used again after obj_free() counts as new. The id need not be live.
 */
void trace_id(const char *field, size_t offset, u64 mask, const struct obj_kind *kind);
/* The entry's slots have been used before: bytes that a driver skips are stale. */
void trace_reused(void);
/* A field that is not in the bytes, such as a page table's shape. No spaces. */
__printf(2, 3) void trace_note(const char *field, const char *fmt, ...);

#endif
