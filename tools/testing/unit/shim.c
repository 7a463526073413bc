// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
#include <stdlib.h>

#include <libhca/journal_priv.h>
#include <libhca/function_priv.h>

struct shim shim;
struct workqueue_struct *hca_wq, *hca_health_wq;
static LIST_HEAD(pending_work);

/* There is no debugfs. */
void hca_report_add(struct hca_journal *journal)
{
}

void hca_report_remove(struct hca_journal *journal)
{
}

void list_add(struct list_head *item, struct list_head *head)
{
	*item = (struct list_head){ head->next, head };
	head->next->prev = item;
	head->next = item;
}

void list_del_init(struct list_head *item)
{
	item->prev->next = item->next;
	item->next->prev = item->prev;
	INIT_LIST_HEAD(item);
}

struct mutex *shim_lock(struct mutex *lock)
{
	assert(!lock->held && (lock->spins || !shim.atomic));
	lock->held = true;
	shim.atomic += lock->spins;
	return lock;
}

void shim_unlock(struct mutex **lock)
{
	(*lock)->held = false;
	shim.atomic -= (*lock)->spins;
}

void queue_work(struct workqueue_struct *wq, struct work_struct *work)
{
	if (list_empty(&work->entry))
		list_add_tail(&work->entry, &pending_work);
}

void shim_run_work(void)
{
	while (!list_empty(&pending_work)) {
		struct work_struct *work =
			container_of(pending_work.next, typeof(*work), entry);

		list_del_init(&work->entry);
		work->func(work);
	}
}

void queue_delayed_work(struct workqueue_struct *wq, struct delayed_work *work,
			unsigned long delay)
{
	if (shim.delayed)
		return;

	work->due = now_ms() + delay;
	shim.delayed = work;
}

void shim_run_delayed_work(void)
{
	while (shim.delayed && now_ms() >= shim.delayed->due) {
		struct work_struct *work = &shim.delayed->work;

		shim.delayed = NULL;
		work->func(work);
	}
}

void shim_sleep(void)
{
	struct timer_list *timer = shim.timer;

	assert(!shim.atomic);
	shim.now_us += USEC_PER_MSEC;
	if (timer && now_ms() >= timer->expires) {
		shim.timer = NULL;
		timer->function(timer);
	}
	if (shim.tick)
		shim.tick();
	shim_run_work();
}

void msleep(unsigned int ms)
{
	for (unsigned long end = now_ms() + ms; now_ms() < end;)
		shim_sleep();
}

void shim_sleep_on(const int *queue, int seen, unsigned long end)
{
	while (*queue == seen && now_ms() < end)
		shim_sleep();
}

/* Ends only by a wake-up, so a missing one shows. */
void schedule(void)
{
	for (unsigned long hung = now_ms() + 120 * HZ; shim.asleep; shim_sleep())
		assert(now_ms() < hung);
}

void timer_reduce(struct timer_list *timer, unsigned long expires)
{
	assert(!shim.timer || shim.timer == timer);
	timer->expires = shim.timer ? min(timer->expires, expires) : expires;
	shim.timer = timer;
}

void dev_err(struct device *dev, const char *fmt, ...)
{
	shim.messages++;
}

/* As with coherent memory, a power of two is aligned to its size. */
void *shim_alloc(size_t size, int fill, int gfp)
{
	size_t align = size > 16 && !(size & (size - 1)) ? size : 16;
	void *ptr;

	assert(!shim.atomic);
	if (!(gfp & __GFP_NOFAIL) && shim.fail_in > 0 && !--shim.fail_in)
		return NULL;
	if (posix_memalign(&ptr, align, size))
		abort();
	shim.live++;
	return memset(ptr, fill, size);
}

void kfree(void *ptr)
{
	shim.live -= !!ptr;
	free(ptr);
}

void *dma_alloc_coherent(struct device *dev, size_t size, dma_addr_t *dma,
			 int gfp)
{
	void *cpu = kzalloc(size, gfp);

	*dma = (uintptr_t)cpu;
	return cpu;
}

void dma_free_coherent(struct device *dev, size_t size, void *cpu,
		       dma_addr_t dma)
{
	assert(dma == (uintptr_t)cpu);
	kfree(cpu);
}

struct dma_pool *dma_pool_create(const char *name, struct device *dev, size_t size,
				 size_t align, size_t boundary)
{
	struct dma_pool *pool = kzalloc_obj(*pool);

	if (pool)
		pool->size = size;
	return pool;
}

struct ib_umem *ib_umem_get_va(struct ib_device *ibdev, unsigned long addr,
			       size_t size, int access)
{
	static struct ib_device device;
	static dma_addr_t next_dma;
	struct ib_umem *umem = kzalloc_obj(*umem);

	if (!umem)
		return ERR_PTR(-EFAULT);

	next_dma += PAGE_SIZE;
	umem->ibdev = &device;
	umem->address = addr;
	umem->length = size;
	umem->owning_mm = shim.mm;
	umem->one_page = (struct scatterlist){ next_dma, PAGE_SIZE, true };
	umem->sgt_append.sgt.sgl = &umem->one_page;
	return umem;
}
