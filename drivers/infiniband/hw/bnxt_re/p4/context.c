// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A P4 physical function keeps the contexts of its objects, and of its VFs', in
 * host memory that we provide. From P5 on, bnxt_en provides that memory.
 */

#include "adapter/fw.h"
#include "p4/context.h"

/**
 * struct bnxt_re_p4_context - the context memory
 * @tables: one for each kind of context; the scheduler's is a page that lists @rings
 * @rings: the rings of the transmit scheduler
 * @scheduler_levels: the levels of page table that this list and the rings' own tables make
 */
struct bnxt_re_p4_context {
	struct bnxt_re_mem tables[BNXT_RE_TABLES];
	struct bnxt_re_mem rings[BNXT_RE_SCHEDULER_RINGS];
	u8 scheduler_levels;
};

/* Lists a ring in the directory. If its table has two levels, the directory replaces the root. */
static void bnxt_re_p4_list_ring(__le64 *entry, const struct bnxt_re_mem *ring)
{
	if (ring->table.levels < 2)
		*entry = cpu_to_le64(ring->root | BNXT_RE_PTE_VALID);
	else
		memcpy(entry, ring->table.root.entries,
		       BNXT_RE_SCHEDULER_STRIDE * sizeof(*entry));
}

static int bnxt_re_p4_scheduler_alloc(struct bnxt_re_dev *dev, u32 qps)
{
	struct bnxt_re_p4_context *context = dev->p4_context;
	__le64 *directory = bnxt_re_mem_at(&context->tables[BNXT_RE_TABLE_SCHEDULER], 0);

	for (int i = 0; i < BNXT_RE_SCHEDULER_RINGS; i++) {
		struct bnxt_re_mem *ring = &context->rings[i];
		u32 size = qps * dev->caps.scheduler_bytes[i];
		int err;

		if (!size)
			continue;

		err = bnxt_re_mem_alloc(dev, ring, roundup_pow_of_two(size),
					BNXT_RE_LAYOUT_PLAIN);
		if (err)
			return err;

		bnxt_re_p4_list_ring(directory + i * BNXT_RE_SCHEDULER_STRIDE, ring);
		if (!context->scheduler_levels)
			context->scheduler_levels = ring->table.levels ? 2 : 1;
	}
	return 0;
}

static int bnxt_re_p4_tables_alloc(struct bnxt_re_dev *dev, const u32 *count)
{
	const u32 sizes[BNXT_RE_TABLES] = {
		[BNXT_RE_TABLE_QP] = count[BNXT_RE_TABLE_QP] * BNXT_RE_QP_CONTEXT,
		[BNXT_RE_TABLE_MR] = count[BNXT_RE_TABLE_MR] * BNXT_RE_MR_CONTEXT,
		[BNXT_RE_TABLE_SRQ] = count[BNXT_RE_TABLE_SRQ] * BNXT_RE_SRQ_CONTEXT,
		[BNXT_RE_TABLE_CQ] = count[BNXT_RE_TABLE_CQ] * BNXT_RE_CQ_CONTEXT,
		[BNXT_RE_TABLE_SCHEDULER] = BNXT_RE_PAGE_SIZE,
		[BNXT_RE_TABLE_TIMER] = count[BNXT_RE_TABLE_QP] * BNXT_RE_TIMER_CONTEXT,
	};
	int err;

	/* A table gets a page even if the firmware offers no object of its kind. */
	for (int i = 0; i < BNXT_RE_TABLES; i++) {
		err = bnxt_re_mem_alloc(dev, &dev->p4_context->tables[i],
					roundup_pow_of_two(max(sizes[i], 1U)),
					BNXT_RE_LAYOUT_PLAIN);
		if (err)
			return err;
	}
	return 0;
}

/**
 * bnxt_re_p4_context_up() - allocate the context memory
 * @ibdev: the device; nothing happens unless it is a P4 physical function
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_p4_context_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	u32 count[BNXT_RE_COUNTED];
	int err;

	if (dev->gen != BNXT_RE_P4 || dev->en->is_vf)
		return 0;

	dev->p4_context = kzalloc_obj(*dev->p4_context);
	if (!dev->p4_context)
		return -ENOMEM;

	bnxt_re_fw_count_resources(dev, count);
	err = bnxt_re_p4_tables_alloc(dev, count);
	if (err)
		goto err_down;

	err = bnxt_re_p4_scheduler_alloc(dev, count[BNXT_RE_TABLE_QP]);
	if (err)
		goto err_down;

	return 0;

err_down:
	bnxt_re_p4_context_down(ibdev);
	return err;
}

/**
 * bnxt_re_p4_context_down() - undo bnxt_re_p4_context_up()
 * @ibdev: the device
 *
 * If RoCE may still be running in the firmware, the memory goes to the quarantine.
 *
 * Context: May sleep.
 */
void bnxt_re_p4_context_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_p4_context *context = dev->p4_context;

	if (!context)
		return;

	for (int i = 0; i < BNXT_RE_SCHEDULER_RINGS; i++)
		bnxt_re_mem_free(dev, &context->rings[i], dev->fw_hold);
	for (int i = 0; i < BNXT_RE_TABLES; i++)
		bnxt_re_mem_free(dev, &context->tables[i], dev->fw_hold);
	kfree(context);
}

/**
 * bnxt_re_p4_context_describe() - name the context memory in the command that starts RoCE
 * @dev: the device; nothing happens unless it has such memory
 * @req: the command
 *
 * Context: Any.
 */
void bnxt_re_p4_context_describe(struct bnxt_re_dev *dev, struct bnxt_re_cmd_start *req)
{
	struct bnxt_re_p4_context *context = dev->p4_context;
	u32 count[BNXT_RE_COUNTED];

	if (!context)
		return;

	for (int i = 0; i < BNXT_RE_TABLES; i++) {
		req->levels[i] = context->tables[i].table.levels;
		req->tables[i] = cpu_to_le64(context->tables[i].root);
	}
	req->levels[BNXT_RE_TABLE_SCHEDULER] = context->scheduler_levels;

	bnxt_re_fw_count_resources(dev, count);
	for (int i = 0; i < BNXT_RE_COUNTED; i++)
		req->res.total[i] = cpu_to_le32(count[i]);
}
