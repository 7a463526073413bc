// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Queue memory and doorbell records. */
#include "erdma.h"

#define RECORD_PATIENCE_MS	5000

struct erdma_buffer erdma_flat_buffer(u64 addr, u32 depth)
{
	return (struct erdma_buffer){
		.pages = { addr },
		.page_count = 1,
		.page_shift = 32,
		.depth = depth,
	};
}

/* A lone page need not be aligned to its size: the kernel's queues are given so. */
u64 erdma_slot_addr(const struct erdma_buffer *buffer, u32 index)
{
	u64 offset = buffer->offset + (u64)(index & (buffer->depth - 1)) * ERDMA_SLOT;
	u64 page = offset >> buffer->page_shift;

	offset %= BIT(buffer->page_shift);
	if (!buffer->indirect)
		return buffer->pages[page] + offset;
	return dma_read64(buffer->pages[0] + page * sizeof(u64), "a queue's page table") + offset;
}

bool erdma_buffer_valid(const struct erdma_buffer *buffer, bool written, const char *what)
{
	u64 size = (u64)buffer->depth * ERDMA_SLOT;

	if (!expect(buffer->offset < BIT(buffer->page_shift) &&
		    buffer->offset + size <= (u64)buffer->page_count << buffer->page_shift,
		    "%s: %u slots at offset %llu do not fit %u pages of 2^%u bytes", what,
		    buffer->depth, buffer->offset, buffer->page_count, buffer->page_shift) ||
	    !expect(buffer->indirect || buffer->page_count <= ERDMA_INLINE_PAGES,
		    "%s: %u pages need a table", what, buffer->page_count))
		return false;

	for (u32 i = 0; i < buffer->depth; i++) {
		u64 addr = erdma_slot_addr(buffer, i);

		if (!expect(addr && !(addr % ERDMA_SLOT), "%s: slot %u is at %#llx", what, i,
			    addr) || !dma_check(addr, ERDMA_SLOT, written, what))
			return false;
	}
	return true;
}

static void record_disagrees(struct timer *timer)
{
	struct erdma_record *record = container_of(timer, struct erdma_record, patience);

	violation("the doorbell of %s rang %#llx, but its record held %#llx", record->queue,
		  record->rung, record->seen);
}

bool erdma_record_init(struct erdma_record *record, u64 addr, const char *queue)
{
	*record = (struct erdma_record){
		.addr = addr,
		.queue = queue,
		.patience.fn = record_disagrees,
	};
	return expect(addr && !(addr % sizeof(u64)), "the doorbell record of %s is at %#llx", queue,
		      addr) && dma_check(addr, sizeof(u64), false, "a doorbell record");
}

/*
 * Doorbells are posted, so the record may already hold a later one. A mismatch
 * is a fault only if no doorbell follows that puts it right.
 */
void erdma_record_check(struct erdma_record *record, u64 doorbell)
{
	record->rung = doorbell;
	record->seen = dma_read64(record->addr, "a doorbell record");
	if (record->seen == doorbell)
		timer_cancel(&record->patience);
	else
		timer_start(&record->patience, RECORD_PATIENCE_MS);
}

/* The queue is being destroyed: no doorbell will follow. */
void erdma_record_settle(struct erdma_record *record)
{
	if (record->patience.pending)
		record_disagrees(&record->patience);
	erdma_record_abandon(record);
}

/* A reset is posted too, so the driver may have freed the record before it was read. */
void erdma_record_abandon(struct erdma_record *record)
{
	timer_cancel(&record->patience);
}
