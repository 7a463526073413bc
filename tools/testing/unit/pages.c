// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Page lists and tables, read back the way an adapter reads them. */
#include <libhca/pagelist.h>

#include "unit.h"

#define MAX_PAGES	600
#define VALID		1
#define LAST		2
#define NEXT_TO_LAST	4

/* User memory, and the pages that it is known to consist of. */
struct memory {
	struct ib_umem umem;
	struct scatterlist sg[4 * MAX_PAGES];
	int nents;
	u64 page[MAX_PAGES];
	u64 offset;
};

/* Adds a run of bus addresses, cut at random into segments that adjoin. */
static void add_run(struct memory *m, u64 start, u64 end)
{
	for (int cuts = pick(0, 3); start < end; cuts--) {
		u64 len = min(end - start, BIT(31));

		if (cuts > 0)
			len = PAGE_SIZE * pick(1, len / PAGE_SIZE);
		m->sg[m->nents++] = (struct scatterlist){ start, len };
		start += len;
	}
}

static void make_memory(struct memory *m, int count)
{
	u64 size = BIT(pick(12, 22)), end, run;

	m->nents = 0;
	m->offset = pick(0, size - 1);
	end = pick(count == 1 ? m->offset + 1 : 1, size);
	for (int i = 0; i < count; i++)
		m->page[i] = i && pick(0, 2) ? m->page[i - 1] + size :
					       pick(1, BIT(20)) * size;

	run = m->page[0] + (m->offset & -PAGE_SIZE);
	for (int i = 1; i < count; i++) {
		if (m->page[i] != m->page[i - 1] + size) {
			add_run(m, run, m->page[i - 1] + size);
			run = m->page[i];
		}
	}
	add_run(m, run, m->page[count - 1] + ((end + PAGE_SIZE - 1) & -PAGE_SIZE));
	m->sg[m->nents - 1].last = true;

	m->umem = (struct ib_umem){
		.address = m->offset,
		.length = (count - 1) * size + end - m->offset,
		.page_size = size,
		.sgt_append.sgt.sgl = m->sg,
	};
}

static struct memory *start_walk(struct hca_pages *pages, int count)
{
	static struct memory m;

	make_memory(&m, count);
	assert(hca_pages_of_umem(pages, &m.umem, 0, m.offset) == -EINVAL);
	assert(!hca_pages_of_umem(pages, &m.umem, -PAGE_SIZE, m.offset));
	assert(pages->count == count && pages->offset == m.offset);
	assert(BIT(pages->shift) == m.umem.page_size);
	return &m;
}

/* Takes the pages singly and in batches, as the mood strikes. */
static void expect_walk(struct hca_pages *pages, const u64 *page, size_t count)
{
	assert(pages->count == count);
	while (count) {
		size_t room = pick(0, 9), n = min(room, count);
		__le64 list[10] = {};

		if (pick(0, 1)) {
			assert(hca_pages_next(pages) == *page++);
			count--;
			continue;
		}
		assert(hca_pages_fill(pages, list, room, VALID) == n && !list[n]);
		for (size_t i = 0; i < n; i++)
			assert(le64toh(list[i]) == (*page++ | VALID));
		count -= n;
	}
	assert(!pages->count);
}

static void walk_umem(void)
{
	int count = pick(1, 40);
	struct hca_pages pages;

	expect_walk(&pages, start_walk(&pages, count)->page, count);
}

/* Chunks of 64 KiB in pages of 4 KiB is what a host with large pages has. */
static void walk_pagedbuf(void)
{
	u32 chunk_shift = pick(12, 16), shift = pick(12, chunk_shift), count = 0;
	size_t size = pick(1, 8 << chunk_shift);
	struct hca_pagedbuf buf;
	struct hca_pages pages;
	u64 page[128];

	assert(!hca_pagedbuf_alloc(adapter, &buf, size, chunk_shift));
	assert(buf.count == DIV_ROUND_UP(size, BIT(chunk_shift)));
	for (size_t at = 0; at < buf.count << chunk_shift; at += BIT(shift))
		page[count++] = (uintptr_t)hca_pagedbuf_at(&buf, at);
	hca_pages_of_pagedbuf(&pages, &buf, shift);
	expect_walk(&pages, page, count);
	hca_pagedbuf_free(adapter, &buf, HCA_RELEASED);
}

static u64 entry_at(dma_addr_t node, size_t i)
{
	return le64toh(((const __le64 *)node)[i]);
}

static u64 look_up(const struct hca_table *table, u32 bits, u64 page)
{
	u64 entry = table->root.dma | VALID;

	for (int level = table->levels - 1; level >= 0; level--) {
		assert(entry % (8 << bits) == VALID);
		entry = entry_at(entry - VALID, page >> level * bits);
		page %= BIT(level * bits);
	}
	return entry;
}

/* Small nodes, so that a few hundred pages make a deep table. */
static void table_levels(void)
{
	struct hca_table_format format = {
		.shift = pick(4, 9),
		.max_levels = pick(1, 10),
		.wide_root = pick(0, 1),
		.flags = VALID,
		.last = LAST,
		.next_to_last = NEXT_TO_LAST,
	};
	u32 bits = format.shift - 3, levels = 1;
	int edge = BIT(bits * pick(1, 9 / bits)) + pick(0, 2) - 1;
	int count = pick(0, 1) ? edge : pick(1, MAX_PAGES), err;
	struct hca_table table = {};
	struct hca_pages pages;
	struct memory *m = start_walk(&pages, count);

	while (BIT(bits * levels) < count)
		levels++;
	if (format.wide_root && format.max_levels > 1)
		levels = min(levels, format.max_levels);
	err = hca_table_build(adapter, &table, &pages, &format);
	assert(err == (levels > format.max_levels ? -EINVAL : 0));
	if (err)
		return;

	assert(table.levels == levels && table.count == count);
	for (int i = 0; i < count; i++)
		assert(look_up(&table, bits, i) ==
		       (m->page[i] | VALID | (i == count - 1 ? LAST : 0) |
			(i == count - 2 ? NEXT_TO_LAST : 0)));
	if (count % BIT(bits))
		assert(!look_up(&table, bits, count));
	hca_table_free(adapter, &table, HCA_RELEASED);
}

static void table_flat(void)
{
	int count = pick(1, MAX_PAGES);
	struct hca_table table;
	struct hca_pages pages;
	struct memory *m = start_walk(&pages, count);

	assert(hca_table_alloc_flat(adapter, &table, 0) == -EINVAL);
	assert(hca_table_alloc_flat(adapter, &table, BIT(29)) == -EINVAL);
	assert(!hca_table_build_flat(adapter, &table, &pages));
	assert(table.levels == 1 && table.count == count);
	for (int i = 0; i < count; i++)
		assert(entry_at(table.root.dma, i) == m->page[i]);
	hca_table_free(adapter, &table, HCA_RELEASED);
}

/* Pages of 16 bytes: every kind of boundary is frequent, and each byte checked. */
#define TINY	16

static void make_list(struct scatterlist *sg, int nents)
{
	u64 end = 0;

	for (int i = 0; i < nents; i++) {
		int kind = i ? pick(0, 5) : 0;
		u64 start = kind > 3 ? end : pick(1, BIT(36)) * TINY;

		if (!kind)
			start += pick(0, TINY - 1);
		end = start + pick(1, 3 * TINY);
		if (pick(0, 2))
			end += -end % TINY;
		sg[i] = (struct scatterlist){ start, end - start, i == nents - 1 };
	}
}

static void map_sg(void)
{
	int nents = pick(1, 8), i = 0, done;
	struct ib_mr mr = { .page_size = TINY };
	unsigned int room = pick(1, 16), at, offset;
	struct hca_table table;
	struct scatterlist sg[8];
	u64 first, last = 0;

	make_list(sg, nents);
	assert(!hca_table_alloc_flat(adapter, &table, room));
	offset = sg->len + 1;
	assert(hca_table_map_sg(&table, room, 0, &mr, sg, 1, &offset) == -EINVAL);
	assert(hca_table_map_sg(&table, room, 0, &mr, sg, 0, NULL) == -EINVAL);

	at = pick(0, sg->len - 1);
	offset = at;
	done = hca_table_map_sg(&table, room, VALID, &mr, sg, nents, &offset);
	assert(mr.iova == sg->dma + at && mr.length && table.count <= room);

	first = mr.iova % TINY;
	assert(table.count == DIV_ROUND_UP(first + mr.length, TINY));
	for (u64 byte = first; byte < first + mr.length; byte++) {
		assert(i < nents);
		last = sg[i].dma + at++;
		assert(entry_at(table.root.dma, byte / TINY) - VALID +
		       byte % TINY == last);
		if (at == sg[i].len) {
			i++;
			at = 0;
		}
	}
	assert(done == i && offset == at);

	/* It stopped at the list's end, the table's end, or a gap. */
	assert(i == nents || first + mr.length == room * TINY ||
	       (sg[i].dma + at != last + 1 && (sg[i].dma | (last + 1)) % TINY));
	hca_table_free(adapter, &table, HCA_RELEASED);
}

const struct unit page_units[] = {
	{ "pages.umem", walk_umem, 3000 },
	{ "pages.pagedbuf", walk_pagedbuf, 200 },
	{ "table.levels", table_levels, 1000 },
	{ "table.flat", table_flat, 100 },
	{ "table.map-sg", map_sg, 20000 },
	{}
};
