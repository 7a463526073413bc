// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Guest memory as the function sees it: a table of the pages that QEMU has mapped. */
#include <sys/mman.h>
#include <sys/stat.h>

#include "core.h"

#define PAGE_BYTES	4096ULL
#define ZONE_BYTES	BIT(30)

/* In the low bits of a page's host address. */
#define MAY_READ	1UL
#define MAY_WRITE	2UL

struct zone {
	u64 base;
	struct zone *next;
	unsigned long pages[ZONE_BYTES / PAGE_BYTES];
};

/* An IOMMU sends the same file with every page, so each is mapped once, whole. */
struct backing {
	struct stat id;
	u8 *memory;
	struct backing *next;
};

static struct zone *zones;
static struct backing *backings;
static u64 *mapped_pages;

void dma_init(void)
{
	mapped_pages = counter("dma_pages");
}

static void set_page(unsigned long *page, unsigned long entry)
{
	*mapped_pages += !!entry - !!*page;
	*page = entry;
}

static const struct backing *backing_of(int fd)
{
	struct backing *b;
	struct stat id;

	if (fstat(fd, &id))
		die("guest memory: %m");
	for (b = backings; b; b = b->next)
		if (b->id.st_dev == id.st_dev && b->id.st_ino == id.st_ino)
			return b;

	b = zalloc(sizeof(*b));
	b->id = id;
	b->memory = mmap(NULL, id.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (b->memory == MAP_FAILED)
		die("cannot map guest memory: %m");
	b->next = backings;
	backings = b;
	return b;
}

static unsigned long *page_entry(u64 addr, bool create)
{
	u64 base = addr - addr % ZONE_BYTES;
	struct zone *zone = zones;

	while (zone && zone->base != base)
		zone = zone->next;
	if (!zone) {
		if (!create)
			return NULL;
		zone = zalloc(sizeof(*zone));
		zone->base = base;
		zone->next = zones;
		zones = zone;
	}
	return &zone->pages[(addr - base) / PAGE_BYTES];
}

static u8 *host_address(unsigned long entry, u64 addr)
{
	return (u8 *)(entry - entry % PAGE_BYTES) + addr % PAGE_BYTES;
}

void dma_map(u64 addr, u64 size, int fd, u64 file_offset, bool readable, bool writable)
{
	const struct backing *b = backing_of(fd);
	unsigned long entry = (unsigned long)b->memory + file_offset;

	if ((addr | size | file_offset) % PAGE_BYTES || file_offset + size > (u64)b->id.st_size)
		die("QEMU maps %#llx+%#llx, which is not whole pages of its file", addr, size);
	entry |= (readable ? MAY_READ : 0) | (writable ? MAY_WRITE : 0);
	for (u64 done = 0; done < size; done += PAGE_BYTES)
		set_page(page_entry(addr + done, true), entry + done);
}

void dma_unmap(u64 addr, u64 size)
{
	for (struct zone *zone = zones; zone; zone = zone->next) {
		u64 last = min(addr + size - 1, zone->base + ZONE_BYTES - 1);

		for (u64 page = max(addr, zone->base); page <= last; page += PAGE_BYTES)
			set_page(&zone->pages[(page - zone->base) / PAGE_BYTES], 0);
	}
}

/* The byte at @addr, even if the function may not read it; -1 if it is not mapped. */
int dma_peek(u64 addr)
{
	const unsigned long *entry = page_entry(addr, false);

	if (!entry || !*entry)
		return -1;
	return *host_address(*entry, addr);
}

/* With no @buf, only checks. */
static bool access_range(u64 addr, u8 *buf, size_t len, bool write, const char *what)
{
	const char *verb = write ? "write" : "read";

	if (!expect(pci_bus_master(), "DMA %s of %s with bus mastering off", verb, what))
		return false;

	while (len) {
		const unsigned long *entry = page_entry(addr, false);
		size_t step = min(len, PAGE_BYTES - addr % PAGE_BYTES);
		u8 *host;

		if (!entry || !(*entry & (write ? MAY_WRITE : MAY_READ))) {
			violation("DMA %s of %s at %#llx, which is not mapped%s", verb, what, addr,
				  entry && *entry ? " for that" : "");
			return false;
		}
		host = host_address(*entry, addr);
		if (buf) {
			memcpy(write ? host : buf, write ? buf : host, step);
			buf += step;
		}
		addr += step;
		len -= step;
	}
	return true;
}

bool dma_check(u64 addr, size_t len, bool write, const char *what)
{
	return access_range(addr, NULL, len, write, what);
}

bool dma_read(u64 addr, void *buf, size_t len, const char *what)
{
	if (access_range(addr, buf, len, false, what))
		return true;
	memset(buf, 0, len);
	return false;
}

bool dma_write(u64 addr, const void *buf, size_t len, const char *what)
{
	return access_range(addr, (u8 *)buf, len, true, what);
}

u64 dma_read64(u64 addr, const char *what)
{
	u64 value;

	dma_read(addr, &value, sizeof(value), what);
	return value;
}

bool dma_publish(u64 addr, const void *entry, size_t len, size_t flag_offset, const char *what)
{
	size_t tail = flag_offset + sizeof(u32);
	const u8 *bytes = entry;

	if (!dma_write(addr, bytes, flag_offset, what) ||
	    !dma_write(addr + tail, bytes + tail, len - tail, what))
		return false;
	/* The guest polls while the model runs. */
	__atomic_thread_fence(__ATOMIC_RELEASE);
	if (!dma_write(addr + flag_offset, bytes + flag_offset, sizeof(u32), what))
		return false;
	/* What the model reads next, such as a doorbell record, is read after that. */
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	return true;
}
