/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef LIBHCA_HOT_H
#define LIBHCA_HOT_H

#include <linux/cache.h>
#include <linux/compiler.h>
#include <linux/stddef.h>

/*
 * This marks a function that most requests pass through. It is aligned to a cache line, so
 * the number of lines that it takes does not depend on the code before it.
 */
#define __hca_hot ____cacheline_aligned

/**
 * hca_based_at() - have the compiler address a structure from one of its members
 * @ptr: the structure
 * @member: a member in the middle of those that the caller uses most
 *
 * A driver's own members lie hundreds of bytes behind ib_core's part of an object. On x86,
 * an offset above 127 makes an instruction three bytes longer, which adds up to a fifth of
 * a post verb's code. This hides from the compiler how the member's address came about.
 *
 * Context: Any context.
 * Return: @ptr.
 */
#define hca_based_at(ptr, member) ({				\
	size_t __offset = offsetof(typeof(*(ptr)), member);	\
	void *__base = (void *)(ptr) + __offset;		\
								\
	OPTIMIZER_HIDE_VAR(__base);				\
	(typeof(ptr))(__base - __offset);			\
})

#endif
