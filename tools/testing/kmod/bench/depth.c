// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Keeps 32 I/Os of 4 KiB outstanding on an NVMe-oF disk, and counts the instructions
 * that lie in the driver's own modules, those of the whole guest, and the timer interrupts.
 */
#include <linux/bio.h>
#include <linux/blkdev.h>
#include <linux/module.h>
#include <linux/semaphore.h>

#include "bench.h"

#define DEPTH	32
#define IOS	4096

struct load {
	struct block_device *bdev;
	enum req_op op;
	struct page *page;
	/* It counts the I/Os that have ended, and that no other has replaced yet. */
	struct semaphore room;
	int err;
};

static unsigned long code[2 * PLUGIN_MAX_RANGES];
module_param_array(code, ulong, NULL, 0600);
MODULE_PARM_DESC(code, "Start and end of the code of each of the driver's modules");

static unsigned long timer_interrupts;

static void count_timer(void *dev, int vector)
{
	timer_interrupts++;
}

static void watch_driver(void)
{
	struct plugin_watch watch;

	for (int i = 0; i < PLUGIN_MAX_RANGES; i++)
		watch.ranges[i] = (struct plugin_range){ code[2 * i], code[2 * i + 1] };
	kt_plugin(PLUGIN_RESTART, &watch);
}

static void end_io(struct bio *bio)
{
	struct load *load = bio->bi_private;

	if (bio->bi_status)
		load->err = blk_status_to_errno(bio->bi_status);
	bio_put(bio);
	up(&load->room);
}

/* The I/Os all go to the first sector, so that the block layer cannot merge them. */
static void run(struct kt *t, struct load *load)
{
	struct bio *bio;

	sema_init(&load->room, DEPTH);
	for (int i = 0; i < IOS; i++) {
		down(&load->room);
		bio = bio_alloc(load->bdev, 1, load->op, GFP_KERNEL);
		__bio_add_page(bio, load->page, SZ_4K, 0);
		bio->bi_private = load;
		bio->bi_end_io = end_io;
		submit_bio(bio);
	}
	for (int i = 0; i < DEPTH; i++)
		down(&load->room);
	kt_ok(t, load->err);
}

static void measure(struct kt *t, enum req_op op)
{
	struct load *load = kt_alloc(t, sizeof(*load));
	struct kt_mem *mem = kt_local(t, SZ_4K).mem;
	u64 own, all;

	load->bdev = kt_disk(t);
	load->op = op;
	load->page = virt_to_page(mem->va);
	mem->unchecked = true;
	kt_need_plugin(t);
	kt_need_icount(t);
	kt_run_tasks_in_order(t);
	kt_hook(t, "local_timer_entry", count_timer);

	kt_meter_start(t, KT_METER_LOAD);
	watch_driver();
	timer_interrupts = 0;
	run(t, load);
	own = kt_collect().watched;
	all = kt_meter_read();
	kt_figure(t, "timer_interrupts", timer_interrupts);
	kt_meter_stop(t);

	kt_note(t, "the driver has not run; the disk must be on this device");
	kt_assert(t, own > IOS);
	kt_figure(t, "instructions", own);
	kt_figure(t, "all_instructions", all);
	kt_figure(t, "issued", IOS);
}

static void reads(struct kt *t)
{
	measure(t, REQ_OP_READ);
}

static void writes(struct kt *t)
{
	measure(t, REQ_OP_WRITE);
}

const struct kt_case kt_depth_cases[] = {
	{ "read", reads },
	{ "write", writes },
	{}
};
