/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * As much of the kernel as libhca uses, for one thread. Time is simulated, locks
 * check their use, and allocations can fail.
 */
#ifndef UNIT_SHIM_H
#define UNIT_SHIM_H

#include <assert.h>
#include <endian.h>
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define u8		uint8_t
#define u16		uint16_t
#define s32		int32_t
#define u32		uint32_t
#define u64		uint64_t
#define s16		int16_t
#define s32		int32_t
#define s64		int64_t
#define time64_t	int64_t
#define __le64		uint64_t
#define dma_addr_t	uint64_t
#define ktime_t		int64_t

#define U32_MAX		UINT32_MAX
#define PAGE_SHIFT	12
#define PAGE_SIZE	4096UL
#define HZ		1000
#define USEC_PER_MSEC	1000L
#define GFP_KERNEL	0
#define __GFP_NOWARN	0
#define __GFP_NOFAIL	1

#define __bitwise
#define __force
#define __aligned(n)		__attribute__((aligned(n)))
#define __cleanup(fn)		__attribute__((cleanup(fn)))
#define likely(x)		(x)
#define unlikely(x)		(x)
#define BIT(n)			(1UL << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define ARRAY_SIZE(a)		(sizeof(a) / sizeof(*(a)))
#define DIV_ROUND_UP(n, d)	(((n) + (d) - 1) / (d))
#define IS_ALIGNED(x, a)	(!((x) & ((a) - 1)))
#define offset_in_page(x)	((x) & (PAGE_SIZE - 1))
#define min(a, b)		((a) < (b) ? (a) : (b))
#define max(a, b)		((a) > (b) ? (a) : (b))
#define min_t(type, a, b)	min((type)(a), (type)(b))
#define max_t(type, a, b)	max((type)(a), (type)(b))
#define ilog2(n)		(63 - __builtin_clzll(n))
#define roundup_pow_of_two(n)	BIT(ilog2(2ULL * (n) - 1))
#define order_base_2(n)		ilog2(roundup_pow_of_two(n))
#define cpu_to_le64(x)		htole64(x)
#define L1_CACHE_ALIGN(x)	(DIV_ROUND_UP(x, 64) * 64)
#define ____cacheline_aligned
#define data_race(x)		(x) /* one thread */
#define READ_ONCE(x)		(x)
#define WRITE_ONCE(x, v)	((x) = (v))
#define smp_load_acquire(p)	(*(p)) /* one thread */
#define smp_store_release(p, v)	(*(p) = (v)) /* one thread */
#define atomic64_t		int64_t
#define atomic64_add(n, p)	(*(p) += (n))
#define atomic64_read(p)	(*(p))
#define atomic64_set(p, n)	(*(p) = (n))
#define container_of(p, type, field) ((type *)((void *)(p) - offsetof(type, field)))
#define struct_size(p, field, n) offsetof(typeof(*(p)), field[n])

#define ERR_PTR(err)		((void *)(long)(err))
#define ERR_CAST(p)		((void *)(p))
#define PTR_ERR(p)		((long)(p))
#define IS_ERR(p)		((unsigned long)(p) > -4096UL)
#define IS_ERR_OR_NULL(p)	(!(p) || IS_ERR(p))

/* Lists */

struct list_head {
	struct list_head *next, *prev;
};

#define LIST_HEAD(name)		struct list_head name = { &(name), &(name) }
#define INIT_LIST_HEAD(h)	(*(h) = (struct list_head){ h, h })
#define list_empty(h)		((h)->next == (h))
#define list_add_tail(item, h)	list_add(item, (h)->prev)
#define list_move_tail(item, h)	(list_del_init(item), list_add_tail(item, h))
#define list_del		list_del_init
#define list_owner(link, pos, field) container_of(link, typeof(*(pos)), field)
#define list_for_each_entry(pos, h, field)				\
	for (pos = list_owner((h)->next, pos, field); &pos->field != (h); \
	     pos = list_owner(pos->field.next, pos, field))
#define list_for_each_entry_safe(pos, after, h, field)			\
	for (pos = list_owner((h)->next, pos, field);			\
	     &pos->field != (h) &&					\
	     (after = list_owner(pos->field.next, pos, field)); pos = after)

void list_add(struct list_head *item, struct list_head *head);
void list_del_init(struct list_head *item);

/* Locks */

struct mutex {
	bool held;
	bool spins;
};

#define spinlock_t		struct mutex
#define mutex_init(l)		(*(l) = (struct mutex){})
#define spin_lock_init(l)	(*(l) = (struct mutex){ .spins = true })
#define lockdep_assert_held(l)	assert((l)->held)
#define might_sleep()		assert(!shim.atomic)
#define guard_name(line)	guard_##line
#define guard_at(line)		struct mutex *guard_name(line) __cleanup(shim_unlock) = shim_lock
#define guard(...)		guard_at(__LINE__)
#define scoped_guard(kind, l) \
	for (guard(kind)(l), *done_ = NULL; !done_; done_ = (void *)1)
#define local_bh_disable()	(shim.atomic++)
#define local_bh_enable()	(shim.atomic--)

struct mutex *shim_lock(struct mutex *lock);
void shim_unlock(struct mutex **lock);

/* Time, waits and work. Whoever sleeps lets the adapter and the work run. */

struct workqueue_struct;

struct work_struct {
	void (*func)(struct work_struct *work);
	struct list_head entry;
};

/* Only shim_run_delayed_work() runs this, for it must not run under its own caller. */
struct delayed_work {
	struct work_struct work;
	unsigned long due;
};

struct timer_list {
	void (*function)(struct timer_list *timer);
	unsigned long expires;
};

#define wait_queue_head_t	int
#define init_waitqueue_head(q)	(*(q) = 0)
#define wq_has_sleeper(...)	true
#define wake_up_all(q)		((*(q))++)
#define now_ms()		((unsigned long)shim.now_us / USEC_PER_MSEC)
#define jiffies			now_ms()
#define msecs_to_jiffies(ms)	(ms)
#define jiffies_to_msecs(j)	(j)
#define local_clock()		(shim.now_us * 1000)
#define ktime_get_real_seconds() (now_ms() / HZ)
#define system_long_wq		NULL
#define time_before(a, b)	((long)((a) - (b)) < 0)
#define time_after(a, b)	((long)((a) - (b)) > 0)
#define time_after_eq(a, b)	((long)((a) - (b)) >= 0)
#define ktime_get()		shim.now_us
#define ktime_add_ms(t, ms)	((t) + (ms) * USEC_PER_MSEC)
#define ktime_before(a, b)	((a) < (b))
#define udelay(us)		(shim.now_us += (us))
#define task_struct		shim
#define TASK_RUNNING		false
#define TASK_UNINTERRUPTIBLE	true
#define set_current_state(s)	(shim.asleep = (s))
#define __set_current_state	set_current_state
#define wake_up_process(task)	((task)->asleep = false)
#define timer_setup(t, fn, ...)	((t)->function = (fn))
#define timer_delete_sync(...)	(shim.timer = NULL)
#define cancel_work_sync(w)	list_del_init(&(w)->entry)
#define INIT_WORK(w, fn)	((w)->func = (fn), INIT_LIST_HEAD(&(w)->entry))
#define INIT_DELAYED_WORK(w, fn) INIT_WORK(&(w)->work, fn)
#define cancel_delayed_work_sync(...) (shim.delayed = NULL)
#define mod_delayed_work(wq, w, delay) (shim.delayed = NULL, queue_delayed_work(wq, w, delay))
#define flush_work(...)		shim_run_work()

/* Looks at @cond again only after a wake-up, so a missing one shows. */
#define wait_event_timeout(q, cond, ms)					\
	for (long end_ = now_ms() + (ms), seen_ = q; !(cond) && now_ms() < end_; \
	     seen_ = q)							\
		shim_sleep_on(&(q), seen_, end_)
#define wait_event(q, cond) ({						\
	unsigned long hung_ = now_ms() + 120 * HZ;			\
	wait_event_timeout(q, cond, 120 * HZ);				\
	assert(now_ms() < hung_);					\
})

void shim_sleep(void);
void shim_sleep_on(const int *queue, int seen, unsigned long end);
void shim_run_work(void);
void queue_work(struct workqueue_struct *wq, struct work_struct *work);
void queue_delayed_work(struct workqueue_struct *wq, struct delayed_work *work,
			unsigned long delay);
void shim_run_delayed_work(void);
void msleep(unsigned int ms);
void schedule(void);
void timer_reduce(struct timer_list *timer, unsigned long expires);

/* Memory and DMA */

struct device {
	struct device *parent;
	void *resource; /* room for one managed resource */
};

struct dma_pool {
	size_t size;
};

struct scatterlist {
	dma_addr_t dma;
	unsigned int len;
	bool last;
};

#define devres_alloc(release, size, gfp) ((void)(release), kzalloc(size, gfp))
#define devres_add(dev, res)	((dev)->resource = (res))
#define devres_remove(dev, ...)	({ void *res_ = (dev)->resource; devres_add(dev, NULL); res_; })
#define devres_free		kfree
#define get_device(dev)		((void)(dev), shim.live++)
#define put_device(dev)		((void)(dev), shim.live--)
#define __module_get(...)	(shim.module_users++)
#define module_put(...)		(shim.module_users--)
#define dev_warn		dev_err
#define dev_info_ratelimited	dev_err
#define dev_err_probe(dev, err, ...) ({ dev_err(dev, __VA_ARGS__); err; })
#define kzalloc(size, gfp)	shim_alloc(size, 0, gfp)
#define kmalloc(size, gfp)	shim_alloc(size, 0x5a, gfp)
#define kzalloc_obj(x)		kzalloc(sizeof(x), GFP_KERNEL)
#define kcalloc(n, size, gfp)	kzalloc((n) * (size), gfp)
#define kvcalloc		kcalloc
#define kvzalloc		kzalloc
#define kvfree			kfree
#define dma_pool_destroy	kfree
#define dma_pool_zalloc(pool, gfp, dma) dma_alloc_coherent(NULL, (pool)->size, dma, gfp)
#define dma_pool_free(pool, cpu, dma) dma_free_coherent(NULL, (pool)->size, cpu, dma)
#define sg_dma_address(sg)	((sg)->dma)
#define sg_dma_len(sg)		((sg)->len)
#define sg_next(sg)		((sg)->last ? NULL : (sg) + 1)

void dev_err(struct device *dev, const char *fmt, ...);
void *shim_alloc(size_t size, int fill, int gfp);
void kfree(void *ptr);
void *dma_alloc_coherent(struct device *dev, size_t size, dma_addr_t *dma,
			 int gfp);
void dma_free_coherent(struct device *dev, size_t size, void *cpu,
		       dma_addr_t dma);
struct dma_pool *dma_pool_create(const char *name, struct device *dev, size_t size,
				 size_t align, size_t boundary);

/* ib_core */

#define IB_DEVICE_NAME_MAX	64
#define IB_DEVICE_NODE_DESC_MAX	64
#define IB_WC_SUCCESS		0
#define IB_WC_WR_FLUSH_ERR	5

struct ib_device {
	struct device dev;
};

struct ib_qp {
	u32 qp_num;
};

enum ib_poll_context { IB_POLL_SOFTIRQ };

#define synchronize_rcu_expedited() do { } while (0)

#define IB_SEND_SIGNALED	BIT(1)

struct ib_cq {
	void (*comp_handler)(struct ib_cq *cq, void *context);
	void *cq_context;
	enum ib_poll_context poll_ctx;
	struct ib_wc *wc;
};

struct ib_wc {
	u64 wr_id;
	int status;
	struct ib_qp *qp;
};

struct ib_mr {
	u64 iova, length;
	unsigned int page_size;
};

/* The test that builds one also says which page size fits it. */
struct ib_umem {
	struct ib_device *ibdev;
	unsigned long address, length, page_size;
	void *owning_mm;
	struct {
		struct {
			struct scatterlist *sgl;
		} sgt;
	} sgt_append;
	struct scatterlist one_page;
};

#define ib_umem_find_best_pgsz(umem, sizes, ...) ((umem)->page_size & (sizes))
#define ib_umem_offset(umem)	offset_in_page((umem)->address)
#define ib_umem_num_pages(umem) \
	DIV_ROUND_UP(ib_umem_offset(umem) + (umem)->length, PAGE_SIZE)
#define ib_umem_release		kfree
#define current			(&shim)

struct ib_umem *ib_umem_get_va(struct ib_device *ibdev, unsigned long addr,
			       size_t size, int access);

/* Tracing is off. */

#define trace_hca_adapter_event(...)
#define trace_hca_command(...)
#define trace_hca_command_end(...)
#define trace_hca_health(...)
#define hca_trace_completions(...)

/**
 * struct shim - what a test can see and steer
 * @now_us: the clock
 * @atomic: non-zero where sleeping is forbidden
 * @live: allocations and mappings that have not been undone
 * @fail_in: if positive, that many allocations from now one fails
 * @messages: lines logged
 * @mm: the current address space
 * @asleep: the one task waits for a wake-up
 * @timer: the one that is pending
 * @delayed: the delayed work that is pending
 * @tick: called for each millisecond of sleep
 */
struct shim {
	ktime_t now_us;
	int module_users;
	int atomic;
	long live;
	long fail_in;
	int messages;
	void *mm;
	bool asleep;
	struct timer_list *timer;
	struct delayed_work *delayed;
	void (*tick)(void);
};

extern struct shim shim;

#endif
