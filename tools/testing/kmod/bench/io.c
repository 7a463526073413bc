// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Counts what the driver spends on I/Os to an NVMe-oF disk. They are issued
 * from the kernel, because the cost of an I/O depends on how its pages lie, and
 * a program cannot choose that.
 */
#include <linux/bio.h>
#include <linux/blkdev.h>
#include <linux/file.h>
#include <linux/module.h>

#include "bench.h"

#define WARM_UP		4
#define IOS		256
#define SCATTER_ORDER	8

static struct file *disk;

static void close_disk(void *unused)
{
	if (disk)
		fput(disk);
	disk = NULL;
}

/* The writer of the parameter opens the disk, since a case's thread has no /dev. */
static int open_disk(const char *path, const struct kernel_param *kp)
{
	struct file *file;

	close_disk(NULL);
	if (sysfs_streq(path, "none"))
		return 0;

	file = filp_open(path, O_RDWR | O_EXCL, 0);
	if (IS_ERR(file))
		return PTR_ERR(file);
	if (!S_ISBLK(file_inode(file)->i_mode)) {
		fput(file);
		return -ENOTBLK;
	}
	disk = file;
	return 0;
}

static const struct kernel_param_ops disk_ops = {
	.set = open_disk,
	.free = close_disk,
};
module_param_cb(disk, &disk_ops, NULL, 0200);
MODULE_PARM_DESC(disk, "Disk that the benchmark reads and overwrites, or none");

static int release_file(void *file)
{
	fput(file);
	return 0;
}

struct block_device *kt_disk(struct kt *t)
{
	struct file *file = NULL;

	kernel_param_lock(THIS_MODULE);
	if (disk)
		file = get_file(disk);
	kernel_param_unlock(THIS_MODULE);
	if (!file)
		kt_fail(t, "set the parameter disk to an NVMe-oF disk");
	kt_own(t, KT_OWN_HEAP, release_file, file);
	return I_BDEV(file->f_mapping->host);
}

static int free_odd_pages(void *obj)
{
	struct page *pages = obj;
	int i;

	for (i = 1; i < 1 << SCATTER_ORDER; i += 2)
		__free_page(pages + i);
	return 0;
}

/*
 * The target allocates its buffer page by page, and gets the pages that were
 * freed last. This frees pages of which no two are neighbours.
 */
static void scatter_free_pages(struct kt *t)
{
	struct page *pages = alloc_pages(GFP_KERNEL, SCATTER_ORDER);
	int i;

	kt_assert(t, pages);
	split_page(pages, SCATTER_ORDER);
	for (i = 0; i < 1 << SCATTER_ORDER; i += 2)
		__free_page(pages + i);
	kt_own(t, KT_OWN_HEAP, free_odd_pages, pages);
}

/* The pages go in from last to first, so that no two merge into one segment. */
static int transfer(struct block_device *bdev, enum req_op op, struct kt_mem *mem)
{
	int page = mem->size / PAGE_SIZE;
	struct bio *bio;
	int err;

	bio = bio_alloc(bdev, page, op, GFP_KERNEL);
	while (page--)
		__bio_add_page(bio, virt_to_page(mem->va + page * PAGE_SIZE), PAGE_SIZE, 0);
	err = submit_bio_wait(bio);
	bio_put(bio);
	return err;
}

/* The parameter count gives the size of an I/O in bytes. */
static void measure(struct kt *t, enum req_op op)
{
	struct kt_mem *mem = kt_local(t, kt_count).mem;
	struct block_device *bdev = kt_disk(t);
	u64 instructions, notifications;
	int i;

	mem->unchecked = true;
	kt_run_tasks_in_order(t);
	kt_meter_start(t, KT_METER_DRIVER);
	scatter_free_pages(t);
	for (i = 0; i < WARM_UP; i++)
		kt_ok(t, transfer(bdev, op, mem));

	instructions = kt_meter_read();
	notifications = kt_meter_notifications();
	for (i = 0; i < IOS; i++)
		kt_ok(t, transfer(bdev, op, mem));
	instructions = kt_meter_read() - instructions;
	notifications = kt_meter_notifications() - notifications;
	kt_meter_stop(t);

	kt_note(t, "no completion handler ran; the disk must be on this device");
	kt_assert(t, notifications);
	kt_figure(t, "instructions", instructions);
	kt_figure(t, "notifications", notifications);
	kt_figure(t, "measured", IOS);
	kt_figure(t, "issued", WARM_UP + IOS);
}

static void reads(struct kt *t)
{
	measure(t, REQ_OP_READ);
}

static void writes(struct kt *t)
{
	measure(t, REQ_OP_WRITE);
}

const struct kt_case kt_io_cases[] = {
	{ "read", reads },
	{ "write", writes },
	{}
};
