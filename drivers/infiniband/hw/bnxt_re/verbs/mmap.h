/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_MMAP_H
#define BNXT_RE_VERBS_MMAP_H

#include <rdma/ib_verbs.h>

/**
 * enum bnxt_re_map_kind - what a page that user space maps is for
 * @BNXT_RE_MAP_SHARED: the context's page of memory at offset 0, which it may write
 * @BNXT_RE_MAP_READ_ONLY: memory that only the kernel writes
 * @BNXT_RE_MAP_DOORBELL: a doorbell page, uncached
 * @BNXT_RE_MAP_PUSH: a doorbell page, write-combined, which also takes work requests
 * @BNXT_RE_MAP_FIFO: the register that shows the room in the doorbell FIFO
 */
enum bnxt_re_map_kind {
	BNXT_RE_MAP_SHARED,
	BNXT_RE_MAP_READ_ONLY,
	BNXT_RE_MAP_DOORBELL,
	BNXT_RE_MAP_PUSH,
	BNXT_RE_MAP_FIFO,
};

/**
 * struct bnxt_re_map - one page that a context may map
 * @entry: the core's part
 * @kind: what the page is for
 * @page: the page, with a reference, if it is memory
 * @addr: the page's physical address, if it is the adapter's
 * @db_page: the number of the doorbell page that this map owns, or 0
 * @qps: how many QPs use this map as their doorbell region
 */
struct bnxt_re_map {
	struct rdma_user_mmap_entry entry;
	enum bnxt_re_map_kind kind;
	struct page *page;
	phys_addr_t addr;
	u32 db_page;
	atomic_t qps;
};

extern const struct ib_device_ops bnxt_re_mmap_ops;

struct bnxt_re_map *bnxt_re_map_new(struct ib_ucontext *ibucontext,
				    enum bnxt_re_map_kind kind, void *memory);
void bnxt_re_map_remove(struct bnxt_re_map *map);

#endif
