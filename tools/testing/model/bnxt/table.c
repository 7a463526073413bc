// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Page tables. Like the adapter, the model walks them again at each access. */
#include "bnxt.h"

#define ENTRY_VALID		BIT(0)
#define ENTRY_LAST		BIT(1)
#define ENTRY_NEXT_TO_LAST	BIT(2)
#define ENTRY_ADDRESS		GENMASK(63, 12)

/* The shift of a page size that has no code makes table_check() refuse it. */
struct table table_of(u64 root, unsigned int levels, unsigned int page_code)
{
	static const u8 shifts[] = { 12, 13, 16, 21, 23, 30 };

	return (struct table){
		.root = root,
		.levels = levels,
		.page_shift = page_code < ARRAY_SIZE(shifts) ? shifts[page_code] : 0,
		.table_shift = PAGE_SHIFT,
	};
}

struct table table_of_shape(u64 root, u8 shape)
{
	return table_of(root, FIELD_GET(SHAPE_LEVELS, shape), FIELD_GET(SHAPE_PAGE, shape));
}

struct table table_of_short(u64 root, u32 shape)
{
	return table_of(root, FIELD_GET(SHORT_SHAPE_LEVELS, shape),
			FIELD_GET(SHORT_SHAPE_PAGE, shape));
}

static u64 read_entry(const struct table *table, u64 base, u64 index)
{
	u64 entry = dma_read64(base + index * sizeof(entry), "page table");

	if (!expect(table->unmarked || entry & ENTRY_VALID,
		    "entry %llu of the page table at %#llx is not valid", index, base))
		return 0;
	return entry;
}

static u64 leaf(const struct table *table, u64 index)
{
	u64 per_page = BIT(table->table_shift) / sizeof(u64), base = table->root;

	if (!table->levels)
		return base + (index << table->page_shift);
	if (table->levels == 2) {
		base = read_entry(table, base, index / per_page) & ENTRY_ADDRESS;
		index %= per_page;
	}
	if (!base || !expect(index < per_page, "page %llu is beyond a one-level table", index))
		return 0;
	return read_entry(table, base, index);
}

u64 table_page(const struct table *table, u64 index)
{
	return leaf(table, index) & ENTRY_ADDRESS;
}

u64 table_address(const struct table *table, u64 offset)
{
	return table_page(table, offset >> table->page_shift) + offset % BIT(table->page_shift);
}

/* Whether the table leads to a page for each of the first @bytes. */
bool table_check(const struct table *table, u64 bytes, bool write, const char *what)
{
	u64 size = BIT(table->page_shift);

	if (!expect(table->levels <= 2 && table->page_shift >= PAGE_SHIFT &&
		    table->table_shift >= PAGE_SHIFT && table->table_shift <= 30,
		    "%s: no table has %u levels, with shifts %u and %u", what, table->levels,
		    table->page_shift, table->table_shift) ||
	    !expect(table->root && !(table->root % PAGE_SIZE),
		    "%s: %#llx is not the start of a page", what, table->root))
		return false;

	for (u64 i = 0; i < div_round_up(bytes, size); i++) {
		u64 page = table_page(table, i);

		if (!expect(page && !(page % size), "%s: page %llu is at %#llx", what, i, page))
			return false;
		/* Of a large page, only a part in the middle may be mapped. */
		if (size == PAGE_SIZE && !dma_check(page, size, write, what))
			return false;
	}
	if (table->levels)
		record_table_entry(what, leaf(table, 0));
	return true;
}

/* The adapter prefetches a queue's table, and needs its last two entries marked. */
bool table_check_queue(const struct table *table, u64 bytes, const char *what)
{
	u64 needed = div_round_up(bytes, BIT(table->page_shift)), pages = 0;
	u64 entry = 0, previous;

	if (!table_check(table, bytes, false, what))
		return false;
	if (!table->levels)
		return expect(needed == 1, "%s: %llu pages, but no table", what, needed);

	do {
		previous = entry;
		entry = leaf(table, pages++);
	} while (entry && !(entry & ENTRY_LAST));

	return expect(entry && pages >= needed, "%s: needs %llu pages; the table ends at %llu",
		      what, needed, pages) &&
	       expect(pages == 1 || previous & ENTRY_NEXT_TO_LAST,
		      "%s: the next-to-last page is not marked", what);
}
