// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Ring arithmetic. Sizes need not be powers of two. */
#include "bnxt.h"

bool queue_init(struct queue *q, struct table pages, u32 size, u32 stride, const char *what)
{
	*q = (struct queue){ .table = pages, .size = size, .stride = stride };
	return expect(size, "%s has no entries", what) &&
	       table_check_queue(&pages, (u64)size * stride, what);
}

/* The vendor's code starts again at index 0 with whichever epoch it had reached. */
void queue_restart(struct queue *q)
{
	q->produced = 0;
	q->consumed = 0;
	q->epoch_unknown = true;
}

/* Moves *@counter by @limit at most, to where @doorbell points. */
static bool advance(struct queue *q, u64 *counter, u64 limit, u64 doorbell, const char *what)
{
	u64 index = FIELD_GET(DB_INDEX, doorbell), cycle = 2ULL * q->size, step;
	bool epoch = doorbell & DB_EPOCH;
	/* A push has its page's number where the epoch would be. */
	bool has_epoch = chip->generation == P7 && FIELD_GET(DB_TYPE, doorbell) != DB_PUSH_END;

	if (!expect(index < q->size, "%s: index %llu in a ring of %u", what, index, q->size))
		return false;
	if (has_epoch && q->epoch_unknown) {
		q->epoch_flipped = (epoch + *counter / q->size + (index < *counter % q->size)) % 2;
		q->epoch_unknown = false;
	}

	step = (index + (epoch != q->epoch_flipped) * q->size + cycle - *counter % cycle) % cycle;
	if (step > limit && !has_epoch)
		step %= q->size;
	if (!expect(step <= limit,
		    "%s: index %llu, epoch %d is %llu ahead in a ring of %u; %llu is the most",
		    what, index, epoch, step, q->size, limit))
		return false;
	*counter += step;
	return true;
}

/* One entry stays free: before P7, a full ring would look empty. */
bool queue_produce_to(struct queue *q, u64 doorbell, const char *what)
{
	return advance(q, &q->produced, q->size - 1 - (q->produced - q->consumed), doorbell, what);
}

bool queue_consume_to(struct queue *q, u64 doorbell, const char *what)
{
	return advance(q, &q->consumed, q->produced - q->consumed, doorbell, what);
}

/* A WQE may straddle pages, and the end of the ring. */
void queue_read(const struct queue *q, u64 position, void *buf, unsigned int slots)
{
	u64 bytes = (u64)q->size * q->stride;

	for (unsigned int i = 0; i < slots; i++)
		dma_read(table_address(&q->table, (position * q->stride + i * SLOT) % bytes),
			 buf + i * SLOT, SLOT, "ring entry");
}

/* Adds the phase bit, which is 1 on the first lap. False if the ring is full. */
bool queue_post(struct queue *q, void *entry, size_t phase_offset)
{
	u64 offset = q->produced % q->size * q->stride;

	if (q->produced - q->consumed >= q->size)
		return false;
	((u8 *)entry)[phase_offset] |= !(q->produced / q->size % 2);
	dma_publish(table_address(&q->table, offset), entry, q->stride, phase_offset, "ring entry");
	q->produced++;
	return true;
}
