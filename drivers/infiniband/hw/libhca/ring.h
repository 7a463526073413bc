/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The index arithmetic of a ring. The caller does all locking. */
#ifndef LIBHCA_RING_H
#define LIBHCA_RING_H

#include <linux/types.h>

/**
 * struct hca_ring - the indices of a queue whose depth is a power of two
 * @prod: the number of entries produced
 * @cons: the number of entries consumed
 * @mask: the depth minus one
 *
 * The indices run freely and wrap at 2^32. A full ring therefore differs from an
 * empty one, and the bit above @mask changes with each pass through the ring.
 */
struct hca_ring {
	u32 prod;
	u32 cons;
	u32 mask;
};

/**
 * hca_ring_init() - set up an empty ring
 * @ring: the ring
 * @depth: the number of entries, a power of two
 *
 * Context: Any context.
 */
static inline void hca_ring_init(struct hca_ring *ring, u32 depth)
{
	*ring = (struct hca_ring){ .mask = depth - 1 };
}

/**
 * hca_ring_depth() - get the size of a ring
 * @ring: the ring
 *
 * Context: Any context.
 * Return: the number of entries that the ring has room for.
 */
static inline u32 hca_ring_depth(const struct hca_ring *ring)
{
	return ring->mask + 1;
}

/**
 * hca_ring_slot() - turn a free-running index into a position in the ring
 * @ring: the ring
 * @index: a producer or consumer index
 *
 * Context: Any context.
 * Return: the position, from 0 to the depth minus one.
 */
static inline u32 hca_ring_slot(const struct hca_ring *ring, u32 index)
{
	return index & ring->mask;
}

/**
 * hca_ring_phase() - get the phase bit of an index
 * @ring: the ring
 * @index: a producer or consumer index
 *
 * Context: Any context.
 * Return: false on the first pass through the ring, true on the second, and so on
 * in turn.
 */
static inline bool hca_ring_phase(const struct hca_ring *ring, u32 index)
{
	return index & hca_ring_depth(ring);
}

#endif
