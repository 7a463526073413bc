// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Builds page tables of any depth, and the flat page lists of fast registration. */

#include <linux/export.h>
#include <linux/slab.h>
#include <rdma/ib_verbs.h>

#include <libhca/hot.h>
#include <libhca/pagelist.h>

#include "function_priv.h"
#include "memory_priv.h"

static size_t hca_node_size(struct hca_table *table, struct hca_node *node)
{
	return node == &table->root ? table->root_size : table->node_size;
}

static int hca_node_alloc(struct hca_table *table, struct hca_node *node)
{
	node->entries = hca_block_alloc(table->memory, hca_node_size(table, node), &node->dma);
	return node->entries ? 0 : -ENOMEM;
}

static void hca_node_free(struct hca_table *table, struct hca_node *node)
{
	if (node->entries)
		hca_block_free(table->memory, hca_node_size(table, node), node->entries,
			       node->dma);
}

static void hca_table_release(void *res)
{
	struct hca_table *table = res;

	for (u32 i = 0; i < table->nr_below; i++)
		hca_node_free(table, &table->below[i]);
	hca_node_free(table, &table->root);
	kvfree(table->below);
}

/**
 * hca_table_free() - free a page table
 * @fn: the function
 * @table: the table. Nothing happens if it is zeroed, freed already, or failed to
 *	allocate.
 * @hold: the adapter's hold on the table, which stays in quarantine while that
 *	lasts
 *
 * Context: Process context. May sleep.
 */
void hca_table_free(struct hca_function *fn, struct hca_table *table,
		    hca_hold_t hold)
{
	if (table->levels)
		hca_retire(fn, hold,
			   table->root_size + (size_t)table->nr_below * table->node_size,
			   hca_table_release, table, sizeof(*table));
}
EXPORT_SYMBOL_GPL(hca_table_free);

/* Returns node number @i. The root has the number after all the others. */
static struct hca_node *hca_table_node(struct hca_table *table, size_t i)
{
	return i < table->nr_below ? &table->below[i] : &table->root;
}

/* Sets @flags in the leaf entry of page number @page. */
static void hca_table_mark(struct hca_table *table, u32 fanout, u32 page,
			   u64 flags)
{
	hca_table_node(table, page / fanout)->entries[page % fanout] |=
		cpu_to_le64(flags);
}

/* Writes the pages into the leaves, and then each level into the one above it. */
static void hca_table_link(struct hca_table *table, struct hca_pages *pages,
			   const struct hca_table_format *format)
{
	u32 fanout = table->node_size / sizeof(__le64);
	u32 first = 0, end = 0;

	for (; pages->count; end++)
		hca_pages_fill(pages, hca_table_node(table, end)->entries,
			       fanout, format->flags);

	hca_table_mark(table, fanout, table->count - 1, format->last);
	if (table->count > 1)
		hca_table_mark(table, fanout, table->count - 2,
			       format->next_to_last);

	/* The nodes from @first up to @end are one level, and their parents start at @end. */
	while (end - first > 1) {
		u32 width = end - first;

		/* The root takes a whole level, even if it has to be wide for that. */
		if (end == table->nr_below)
			fanout = width;
		for (u32 i = 0; i < width; i++)
			hca_table_node(table, end + i / fanout)->entries[i % fanout] =
				cpu_to_le64(table->below[first + i].dma |
					    format->flags);
		first = end;
		end += DIV_ROUND_UP(width, fanout);
	}
}

/**
 * hca_table_build() - list pages in a table with as few levels as possible
 * @fn: the function
 * @table: receives the table
 * @pages: an iterator with at least one page, which this uses up
 * @format: the adapter's layout of a table
 *
 * Context: Process context. May sleep.
 * Return: 0; -ENOMEM; or -EINVAL if the table would be too deep.
 */
int hca_table_build(struct hca_function *fn, struct hca_table *table,
		    struct hca_pages *pages,
		    const struct hca_table_format *format)
{
	size_t fanout = BIT(format->shift) / sizeof(__le64);
	size_t width = DIV_ROUND_UP(pages->count, fanout);
	size_t root_entries = fanout;
	u32 levels = 1, nr_below = 0;
	struct hca_node *below = NULL;

	for (; width > 1; width = DIV_ROUND_UP(width, fanout)) {
		nr_below += width;
		levels++;
		if (levels == format->max_levels && format->wide_root) {
			root_entries = max(fanout, roundup_pow_of_two(width));
			break;
		}
	}
	if (levels > format->max_levels || pages->count > U32_MAX)
		return -EINVAL;

	if (nr_below) {
		below = kvcalloc(nr_below, sizeof(*below), GFP_KERNEL);
		if (!below)
			return -ENOMEM;
	}
	*table = (struct hca_table){
		.below = below,
		.memory = fn->memory,
		.nr_below = nr_below,
		.node_size = BIT(format->shift),
		.root_size = root_entries * sizeof(__le64),
		.count = pages->count,
		.levels = levels,
	};
	for (u32 i = 0; i <= nr_below; i++) {
		if (hca_node_alloc(table, hca_table_node(table, i))) {
			hca_table_free(fn, table, HCA_RELEASED);
			return -ENOMEM;
		}
	}

	hca_table_link(table, pages, format);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_table_build);

/**
 * hca_table_alloc_flat() - allocate an empty table of one level, in one piece
 * @fn: the function
 * @table: receives the table
 * @room: the number of entries
 *
 * Context: Process context. May sleep.
 * Return: 0; -ENOMEM; or -EINVAL if @room is 0 or the table would take 4 GiB or
 * more.
 */
int hca_table_alloc_flat(struct hca_function *fn, struct hca_table *table,
			 size_t room)
{
	int err;

	if (!room || room > U32_MAX / sizeof(__le64))
		return -EINVAL;

	*table = (struct hca_table){
		.memory = fn->memory,
		.root_size = room * sizeof(__le64),
	};
	err = hca_node_alloc(table, &table->root);
	if (!err)
		table->levels = 1;
	return err;
}
EXPORT_SYMBOL_GPL(hca_table_alloc_flat);

/**
 * hca_table_build_flat() - list pages in a table of one level, however many they are
 * @fn: the function
 * @table: receives the table
 * @pages: an iterator, which this uses up
 *
 * Context: Process context. May sleep.
 * Return: 0, or an error of hca_table_alloc_flat().
 */
int hca_table_build_flat(struct hca_function *fn, struct hca_table *table,
			 struct hca_pages *pages)
{
	int err;

	err = hca_table_alloc_flat(fn, table, pages->count);
	if (err)
		return err;

	table->count = hca_pages_fill(pages, table->root.entries, pages->count, 0);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_table_build_flat);

/**
 * hca_table_map_sg() - implement the map_mr_sg verb on a flat table
 * @table: receives the pages and their count
 * @room: the number of pages that the MR may hold, at least one
 * @flags: the bits to set in each entry
 * @mr: gives the page size, and receives the address and length
 * @sg: the scatterlist, mapped for DMA
 * @nents: the number of entries in @sg
 * @sg_offset: optional. On entry it has the bytes to skip in the first entry, and
 *	on return the bytes taken from the first entry that was not mapped whole.
 *
 * This does what ib_sg_to_pages() does, without an indirect call for each page.
 *
 * Context: Any context. Takes no lock.
 * Return: the number of entries mapped whole, or -EINVAL.
 */
int __hca_hot hca_table_map_sg(struct hca_table *table, u32 room, u64 flags,
			       struct ib_mr *mr, struct scatterlist *sg, int nents,
			       unsigned int *sg_offset)
{
	__le64 *entry = table->root.entries, *limit = entry + room;
	unsigned int skip = sg_offset ? *sg_offset : 0;
	u64 size = mr->page_size, page, end;
	int done = 0;

	if (unlikely(nents <= 0 || skip > sg_dma_len(sg)))
		return -EINVAL;

	mr->iova = sg_dma_address(sg) + skip;
	page = mr->iova & -size;
	skip = 0;

	for (;;) {
		end = sg_dma_address(sg) + sg_dma_len(sg);
		for (; page < end; page += size) {
			if (unlikely(entry == limit)) {
				skip = page - sg_dma_address(sg);
				end = page;
				goto out;
			}
			*entry++ = cpu_to_le64(page | flags);
		}
		if (++done == nents)
			break;

		sg = sg_next(sg);
		if (sg_dma_address(sg) == end)
			continue;
		/* A page list can describe a gap only if both its ends are page aligned. */
		if ((sg_dma_address(sg) | end) & (size - 1))
			break;
		page = sg_dma_address(sg);
	}
out:
	table->count = entry - table->root.entries;
	mr->length = table->count * size - (mr->iova & (size - 1)) - (page - end);
	if (sg_offset)
		*sg_offset = skip;
	return done;
}
EXPORT_SYMBOL_GPL(hca_table_map_sg);
