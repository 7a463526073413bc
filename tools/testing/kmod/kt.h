/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * What a kernel verbs test is written with.
 *
 * A case runs in a thread of its own, and a failed check ends that thread, so
 * no helper returns an error. The fixture owns whatever the case has made and
 * releases it afterwards. Nothing that a callback uses may live on the stack.
 */
#ifndef KT_H
#define KT_H

#include <linux/iopoll.h>
#include <linux/sizes.h>
#include <linux/socket.h>
#include <rdma/ib_verbs.h>
#include <rdma/rdma_cm.h>

/* The tests do without compat/, so that they cannot share its mistakes. */
#ifndef kzalloc_obj
#define kzalloc_obj(obj, gfp)	kzalloc(sizeof(obj), gfp)
#endif

#define KT_PORT		1
#define KT_DEPTH	32
#define KT_CQ_DEPTH	256
#define KT_MAX_SGE	16
#define KT_QKEY		0x1234abcd
#define KT_RD_ATOMIC	4
#define KT_ACCESS	(IB_ACCESS_LOCAL_WRITE | IB_ACCESS_REMOTE_READ | \
			 IB_ACCESS_REMOTE_WRITE | IB_ACCESS_REMOTE_ATOMIC)

/* The fixture releases objects in this order, and the newest first. */
enum kt_kind {
	KT_OWN_HOOK,
	KT_OWN_CM,
	KT_OWN_QP,
	KT_OWN_AH,
	KT_OWN_MR,
	KT_OWN_SRQ,
	KT_OWN_CQ,
	KT_OWN_PD,
	KT_OWN_DMA,
	KT_OWN_HEAP,
	KT_OWN_KINDS
};

struct kt_log {
	size_t len;
	char text[SZ_4K];
};

/**
 * struct kt - the fixture
 * @dev: the device under test
 * @pd: where helpers make objects; a case may replace it
 * @addr: the address that helpers connect over; a case may replace it
 * @use_cm: connect through rdma_cm; always so on iWARP
 * @listener: accepts every connection of the fixture
 * @shared: what the steps of a lasting suite hand to each other
 * @on_removal: runs as a step if the device goes while the fixture lasts
 * @keep: the step wants the fixture to last
 * @seed: makes each buffer's content different, and the same in every run
 * @owned: objects to release, by kind
 * @body: the running case
 * @task: its thread
 * @done: its end
 * @failed: its verdict
 * @note: what it is busy with, for the failure message
 * @log: its output
 */
struct kt {
	struct ib_device *dev;
	struct ib_pd *pd;
	struct sockaddr_storage addr;
	bool use_cm;
	struct kt_cm *listener;
	void *shared;
	void (*on_removal)(struct kt *t);
	bool keep;
	u64 seed;
	struct list_head owned[KT_OWN_KINDS];
	void (*body)(struct kt *t);
	struct task_struct *task;
	struct completion done;
	bool failed;
	char note[80];
	struct kt_log *log;
};

enum kt_cap {
	KT_IWARP	= BIT(0),
	KT_ROCE		= BIT(1),
	KT_ATOMIC	= BIT(2),
	KT_SRQ		= BIT(3),
	KT_RECV_SGES	= BIT(4),
	KT_READ_SGES	= BIT(5),
	KT_ERDMA	= BIT(6),
	/* The adapter itself runs RoCE. erdma in compat_mode has only KT_ROCE. */
	KT_NATIVE_ROCE	= BIT(7),
	/* rdma_cm connects over IPv6. */
	KT_CM_IPV6	= BIT(8),
};

struct kt_case {
	const char *name;
	void (*run)(struct kt *t);
	unsigned int needs;
};

/* Each ends with an empty entry. */
extern const struct kt_case kt_rc_cases[], kt_mr_cases[], kt_cq_cases[],
	kt_queue_cases[], kt_flush_cases[], kt_limit_cases[], kt_attr_cases[],
	kt_ud_cases[], kt_srq_cases[], kt_cm_cases[], kt_load_cases[],
	kt_exhaust_cases[], kt_step_cases[], kt_call_cases[], kt_cost_cases[],
	kt_meter_cases[], kt_race_cases[], kt_stray_cases[], kt_doubt_cases[],
	kt_mad_cases[], kt_stuck_cases[], kt_erdma_cases[], kt_bnxt_cases[],
	kt_program_cases[], kt_moderation_cases[];

/* main.c */
extern unsigned int kt_count, kt_vector, kt_patience;
unsigned int kt_caps(struct ib_device *dev);
void kt_use_ipv4(struct kt *t);
void kt_use_ipv6(struct kt *t);

/* fixture.c */
struct kt *kt_create(struct ib_device *dev);
void kt_run(struct kt *t, void (*body)(struct kt *t));
void kt_release_all(struct kt *t);
void kt_own(struct kt *t, enum kt_kind kind, int (*release)(void *obj),
	    void *obj);
void kt_release(struct kt *t, enum kt_kind kind, void *obj);
void *kt_alloc(struct kt *t, size_t size);
__printf(2, 3) void kt_print(struct kt_log *log, const char *fmt, ...);
__printf(2, 3) void kt_note(struct kt *t, const char *fmt, ...);
__printf(2, 3) void kt_fail(struct kt *t, const char *fmt, ...);
void kt_compare(struct kt *t, s64 got, s64 want, const char *func, int line,
		const char *what);

#define kt_equal(t, got, want) \
	kt_compare(t, got, want, __func__, __LINE__, #got)
#define kt_assert(t, cond) \
	kt_compare(t, !!(cond), 1, __func__, __LINE__, #cond)
#define kt_ok(t, call) \
	kt_compare(t, call, 0, __func__, __LINE__, #call)
#define kt_ptr(t, call) ({						\
	typeof(call) __ptr = (call);					\
	kt_compare(t, PTR_ERR_OR_ZERO(__ptr), 0, __func__, __LINE__, #call); \
	__ptr;								\
})

#define kt_until(t, cond) ({						\
	bool __met;							\
	read_poll_timeout(!!, __met, __met, 400,			\
			  kt_patience * USEC_PER_SEC, false, cond);	\
	kt_compare(t, __met, 1, __func__, __LINE__, "in time: " #cond);	\
})

/* Gives something that must not happen the time to happen. */
static inline void kt_settle(void)
{
	msleep(40);
}

/* memory.c */

/**
 * struct kt_mem - pages that the device can reach
 * @dev: the device
 * @va: the pages
 * @want: what they must hold; every byte is compared when a case ends
 * @dma: their bus address
 * @size: their size
 * @unchecked: nobody can say what they must hold
 */
struct kt_mem {
	struct ib_device *dev;
	u8 *va;
	u8 *want;
	u64 dma;
	u32 size;
	bool unchecked;
};

/**
 * struct kt_buf - a range of a kt_mem, as a work request names it
 * @mem: the memory
 * @mr: the fast-registration MR, if any
 * @addr: the address under the keys
 * @off: the offset in @mem
 * @len: the length
 * @lkey: the local key
 * @rkey: the remote key
 * @scattered: the range takes the pages of @mem from last to first
 */
struct kt_buf {
	struct kt_mem *mem;
	struct ib_mr *mr;
	u64 addr;
	u32 off;
	u32 len;
	u32 lkey;
	u32 rkey;
	bool scattered;
};

struct kt_qp;

struct kt_buf kt_local(struct kt *t, u32 len);
struct kt_buf kt_scattered(struct kt *t, u32 off, u32 len);
struct kt_buf kt_region(struct kt *t, struct kt_qp *qp, u32 len);
struct kt_buf kt_slice(struct kt_buf buf, u32 off, u32 len);
struct scatterlist *kt_sg(struct kt *t, struct kt_buf buf, u32 step, int *n);
void kt_map(struct kt *t, struct kt_buf *buf);
void kt_adopt_mapping(struct kt_buf *buf);
void kt_register(struct kt *t, struct kt_qp *qp, struct kt_buf *buf,
		 int access);
void *kt_bytes(struct kt_buf buf);
void kt_holds(struct kt *t, struct kt_buf buf, const void *data);
void kt_moved(struct kt *t, struct kt_buf dst, struct kt_buf src);
void kt_verify(struct kt *t, struct kt_mem *mem);

/* objects.c */
struct kt_notices {
	atomic_t count;
	cycles_t when;
};

struct kt_qp {
	struct ib_qp *qp;
	struct ib_cq *scq;
	struct ib_cq *rcq;
	struct ib_qp_cap cap;
	struct kt_cm *cm;
	unsigned long events;
};

struct kt_srq {
	struct ib_srq *srq;
	struct ib_srq_attr attr;
	atomic_t limit_events;
	atomic_t error_events;
};

struct ib_pd *kt_pd(struct kt *t, unsigned int flags);
struct ib_mr *kt_try_mr(struct kt *t, enum ib_mr_type type, u32 pages);
struct ib_mr *kt_mr(struct kt *t, u32 pages);
struct ib_cq *kt_try_cq(struct kt *t, u32 depth, u32 vector);
struct ib_cq *kt_cq(struct kt *t, u32 depth);
struct ib_cq *kt_core_cq(struct kt *t, u32 depth, enum ib_poll_context ctx);
struct kt_srq *kt_try_srq(struct kt *t, u32 depth, u32 sges);
struct ib_ah *kt_own_ah(struct kt *t, struct ib_ah *ah);
struct ib_qp_init_attr kt_qp_attr(struct kt *t);
struct kt_qp *kt_try_qp(struct kt *t, struct ib_qp_init_attr attr,
			struct kt_cm *cm);
struct kt_qp *kt_qp(struct kt *t, struct ib_qp_init_attr attr);
void kt_destroy_qp(struct kt *t, struct kt_qp *qp);
void kt_set_state(struct kt *t, struct kt_qp *qp, enum ib_qp_state state);
enum ib_qp_state kt_state(struct kt *t, struct kt_qp *qp);

static inline int kt_notices(struct ib_cq *cq)
{
	return atomic_read(&((struct kt_notices *)cq->cq_context)->count);
}

/* connect.c */
#define KT_PRIVATE_LEN	48

struct kt_cm {
	struct rdma_cm_id *id;
	struct kt_cm *next_request;
	wait_queue_head_t wait;
	unsigned long events;
	u8 private_data[KT_PRIVATE_LEN];
	u8 private_len;
};

/* @a is the active side: on iWARP it has to send first. */
struct kt_pair {
	struct kt_qp *a;
	struct kt_qp *b;
};

struct rdma_ah_attr kt_path(struct kt *t);
struct ib_ah *kt_ah(struct kt *t);
struct kt_qp *kt_ud_qp(struct kt *t);
int kt_rc_attr(struct kt *t, struct ib_qp_attr *attr, enum ib_qp_state state,
	       u32 peer);
void kt_join(struct kt *t, struct kt_pair p);
void kt_cm_wait(struct kt *t, struct kt_cm *cm, unsigned long events);
struct kt_cm *kt_cm_listen(struct kt *t);
struct kt_cm *kt_cm_expect(struct kt *t);
struct kt_qp *kt_cm_dial(struct kt *t, struct ib_qp_init_attr attr,
			 const void *data);
struct kt_qp *kt_cm_accept(struct kt *t, struct kt_cm *cm,
			   struct ib_qp_init_attr attr, const void *data);
struct kt_pair kt_connect(struct kt *t, struct ib_qp_init_attr a,
			  struct ib_qp_init_attr b);
struct kt_pair kt_pair(struct kt *t);

/* work.c */
struct kt_wr {
	union {
		struct ib_send_wr wr;
		struct ib_rdma_wr rdma;
		struct ib_atomic_wr atomic;
		struct ib_ud_wr ud;
		struct ib_reg_wr reg;
		struct ib_recv_wr recv;
	};
	struct ib_sge sge[KT_MAX_SGE + 1];
};

/* Counts the completions of one queue on a CQ that ib_core polls. */
struct kt_tally {
	unsigned int posted;
	unsigned int completed;
	unsigned int flushed;
	unsigned int out_of_order;
	struct kt_ticket {
		struct ib_cqe cqe;
		struct kt_tally *tally;
	} ticket[KT_DEPTH];
};

struct ib_sge kt_sge(struct kt_buf buf);
void kt_wr(struct kt_wr *w, u64 id, enum ib_wr_opcode op, struct kt_buf local);
void kt_wr_rdma(struct kt_wr *w, u64 id, enum ib_wr_opcode op,
		struct kt_buf local, struct kt_buf remote);
void kt_wr_reg(struct kt_wr *w, u64 id, struct ib_mr *mr, int access);
void kt_wr_invalidate(struct kt_wr *w, u64 id, u32 key);
void kt_wr_recv(struct kt_wr *w, u64 id, struct kt_buf buf);
struct kt_wr *kt_writes(struct kt *t, int n, struct kt_buf src,
			struct kt_buf dst);
struct kt_wr *kt_sends(struct kt *t, int n, struct kt_buf src);
struct kt_wr *kt_recvs(struct kt *t, int n, struct kt_buf dst);
struct kt_buf kt_part(struct kt_buf buf, int i, int n);
void kt_post(struct kt *t, struct kt_qp *qp, struct kt_wr *w);
void kt_send(struct kt *t, struct kt_qp *qp, u64 id, struct kt_buf buf);
void kt_recv(struct kt *t, struct kt_qp *qp, u64 id, struct kt_buf buf);
struct ib_wc kt_next(struct kt *t, struct ib_cq *cq);
struct ib_wc kt_done(struct kt *t, struct ib_cq *cq, u64 id,
		     enum ib_wc_opcode op);
struct ib_wc kt_received(struct kt *t, struct kt_qp *qp, u64 id,
			 struct kt_buf dst, struct kt_buf src);
void kt_flushed(struct kt *t, struct kt_qp *qp, struct ib_cq *cq, u64 id);
void kt_failed(struct kt *t, struct ib_cq *cq, u64 id);
void kt_quiet(struct kt *t, struct ib_cq *cq);
void kt_transfer(struct kt *t, struct kt_pair p, struct kt_buf dst,
		 struct kt_buf src);
void kt_exchange(struct kt *t, struct kt_pair p);
void kt_write(struct kt *t, struct kt_qp *qp, struct kt_buf dst,
	      struct kt_buf src);
void kt_read(struct kt *t, struct kt_qp *qp, struct kt_buf dst,
	     struct kt_buf src);
void kt_tally_send(struct kt *t, struct kt_tally *tally, struct kt_qp *qp,
		   struct kt_buf buf);
void kt_tally_recv(struct kt *t, struct kt_tally *tally, struct kt_qp *qp,
		   struct kt_buf buf);
void kt_tally_check(struct kt *t, struct kt_tally *tally);

/* cq.c */
void kt_deliver(struct kt *t, struct kt_pair p, u64 id, int flags);

/* ud.c */
struct ib_wc kt_datagram(struct kt *t, struct kt_pair p, struct ib_ah *ah, u32 len);

/* mailbox.c */
struct kt_mailbox;

struct kt_mailbox *kt_mailbox(struct kt *t);
struct ib_pd *kt_mail_pd(struct kt_mailbox *box);
void kt_mail(struct kt *t, struct kt_mailbox *box);
void kt_mail_truthful(struct kt *t, struct kt_mailbox *box);
void kt_mail_delivered(struct kt *t, struct kt_mailbox *box);

#endif
