/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* One function of a Broadcom NetXtreme-E adapter: what its parts share. */
#ifndef BNXT_H
#define BNXT_H

#include "rdma.h"
#include "cmd.h"
#include "hwrm.h"
#include "profile.h"
#include "wqe.h"

#define sizeof_field(type, member) sizeof((*(type *)NULL).member)

#define REGISTER_BAR		0
#define DOORBELL_BAR		2
#define MSIX_BAR		4
#define PAGE_SHIFT		12
#define PAGE_SIZE		4096
#define GSI_QPN			1
#define MAX_MR_BYTES		BIT(39)
#define MIN_RATE_KBPS		100
#define MAX_RATE_KBPS		100000000
#define MIRROR_VNIC		0x8001	/* above those of Ethernet */

/* The FIFO's fill level, in the chip's own address space, and how it reads. */
#define FIFO_REGISTER		0x4d011a8
#define FIFO_ROOM		GENMASK(30, 15)

enum generation { P4, P5, P7 };

struct chip {
	enum generation generation;
	u16 number;
	u32 kernel_page;	/* offset of doorbell page 0 */
	u32 fifo_size;		/* 0 if the chip has no doorbell FIFO */
};

extern const struct chip *chip;
extern struct obj_kind qps, cqs, srqs, keys, ahs, gids, nqs, stats_blocks, mirror_vnics, lags;

/* What one function tells the other. */
enum news { NEWS_RESTART, NEWS_CRASH, NEWS_LAG };

/* The function's index in what it shares with its sibling. Without one, that is 0. */
static inline unsigned int own_port(void)
{
	return sibling_is_first();
}

/* A command's handler may fill in @reply; it returns an enum cmd_status. */
typedef int cmd_handler(const void *command, struct cmd_reply *reply);
/* @answer is zeroed, header included; the result is an enum hwrm_status. */
typedef int hwrm_handler(const void *request, u8 *answer);

/* Answers are long and nearly empty, so their few fields are placed by offset. */
#define PUT(type, offset, value) memcpy(answer + (offset), &(type){ value }, sizeof(type))

/* table.c: memory behind 0, 1 or 2 levels of page tables. */
struct table {
	u64 root;
	unsigned int levels;
	unsigned int page_shift;
	unsigned int table_shift;
	bool unmarked;		/* entries need no valid bit */
};

struct table table_of(u64 root, unsigned int levels, unsigned int page_code);
struct table table_of_shape(u64 root, u8 shape);
struct table table_of_short(u64 root, u32 shape);
u64 table_page(const struct table *table, u64 index);
u64 table_address(const struct table *table, u64 offset);
bool table_check(const struct table *table, u64 bytes, bool write, const char *what);
bool table_check_queue(const struct table *table, u64 bytes, const char *what);

/* queue.c: a ring whose counters never wrap. */
struct queue {
	struct table table;
	u32 size;
	u32 stride;
	u64 produced;
	u64 consumed;
	bool epoch_flipped;
	bool epoch_unknown;
};

bool queue_init(struct queue *q, struct table pages, u32 size, u32 stride, const char *what);
void queue_restart(struct queue *q);
bool queue_produce_to(struct queue *q, u64 doorbell, const char *what);
bool queue_consume_to(struct queue *q, u64 doorbell, const char *what);
void queue_read(const struct queue *q, u64 position, void *buf, unsigned int slots);
bool queue_post(struct queue *q, void *entry, size_t phase_offset);

/* ring.c: the rings that HWRM allocates. */
hwrm_handler ring_new, ring_free, ring_new_group, ring_steer;
void ring_clear(void);
bool ring_for_roce(u32 id, const char *user);
void ring_post(u32 id, struct ring_entry entry);
void ring_announce(u32 id, u16 type, u64 handle);
void ring_doorbell(u64 value);
void ring_doorbell32(unsigned int vector, u32 value);
void ring_receive(const void *frame, size_t size);

/* frame.c */
struct frame_buffer frame_transmit(struct queue *q);
bool frame_receive(struct queue *q, const void *frame, size_t size, struct ring_entry done[2]);

/* hwrm.c and ethernet.c */
void hwrm_run(const void *window);
hwrm_handler eth_version, eth_capabilities, eth_configuration, eth_link_speeds,
	eth_link_state, eth_new_id, eth_driver_arrives, eth_driver_leaves, eth_interface_change,
	eth_reset;
void eth_init(void);
void eth_wipe(void);
bool eth_was_wiped(void);
void eth_set_link(bool up);
void eth_set_far_end(bool plugged);
unsigned int eth_links(void);
void eth_report_dcb(void);
bool eth_link_is_up(void);
void eth_restart_firmware(bool crashed);
void eth_follow_restart(bool crashed);
bool eth_firmware_is_down(void);

/* lag.c */
#define LAG_COMMANDED	0	/* among the lags, the id of what the RoCE command has enabled */

cmd_handler lag_command;
hwrm_handler lag_new_group, lag_change_group, lag_free_group, lag_show_group;
void lag_init(void);
void lag_update_marks(void);
void lag_forget_command(void);
void lag_forget_group(void);
u32 lag_capabilities(enum capability_word word);
u8 lag_group_id(void);
bool lag_borrows_port(void);
bool lag_lends_port(void);
bool lag_link_is_up(void);
bool lag_port_is_up(enum rdma_port port);
enum rdma_port lag_choose_port(const struct rdma_qp *core);

/* reserve.c */
hwrm_handler reserve_show_limits, reserve_for_pf, reserve_for_vf;
void reserve_show_capabilities(u8 *answer);
void reserve_show_configuration(u8 *answer);
bool reserve_allows_stats(unsigned int in_use);
bool reserve_allows_ring(unsigned int in_use);
u16 reserve_event_ring(void);
void reserve_clear(void);

/* filter.c */
hwrm_handler filter_new, filter_free;
void filter_init(void);
void filter_clear(void);
bool filter_exists(void);
bool filter_accepts(const u8 *mac);

/* context.c */
cmd_handler context_show;

/* stats.c */
extern u64 error_counts[ERRORS_WORDS];
hwrm_handler stats_new, stats_free;
cmd_handler stats_show_errors, stats_show_traffic;
enum rdma_port stats_port_of(const struct hwrm_request *req);
bool stats_asks_about_sibling(const void *command);
bool stats_counts_second_port(u32 id);
void stats_changed(void);
void stats_clear(void);

/* doorbell.c, fifo.c and push.c */
void doorbell_init(void);
void doorbell_write(u64 offset, u64 value, unsigned int size);
bool doorbell_page_order_valid(u16 order);
u64 doorbell_page_offset(u32 page);
bool doorbell_page_exists(u32 page);
void fifo_init(void);
void fifo_enter(void);
bool fifo_is_offered(void);
hwrm_handler fifo_describe;
u32 fifo_register(void);

/* cmdq.c */
void cmdq_init(void);
void cmdq_run(const struct cmd_mailbox *mailbox);
void cmdq_post(struct cmd_reply reply);
int cmdq_report(const struct cmd_head *head, void *report, size_t size);
void cmdq_ring_freed(u32 id);
void cmdq_close(void);

/* subject.c */
struct obj_ref subject_of(const struct cmd_head *head);

/* event.c */
const char *event_control(int argc, char **argv);

/* function.c */
extern const struct obj_kind roce_function;

cmd_handler function_start, function_stop, function_show_limits, function_show_version,
	function_share;
bool function_started(void);
bool function_started_with(u16 flag);
void function_clear(void);
void *function_new_object(struct obj_kind *kind, u64 limit, size_t size);
bool function_may_free(const void *object, unsigned int users, const char *what);
bool function_struck(void);
void function_expect_empty(const char *when);

/* congestion.c */
cmd_handler congestion_change, congestion_show;
void congestion_reset(void);
void congestion_set_dscp(u8 dscp);

/* address.c */
struct ah {
	u32 pd;
	struct rdma_path path;
};

cmd_handler gid_new, gid_change, gid_free, ah_new, ah_free;
bool gid_has_priority_tag(u32 id);
bool gid_exists(const u8 *gid, u16 vlan);
bool gid_is_source(struct obj_ref gid, const struct rdma_path *path);
const u8 *gid_untagged(void);
bool path_from_route(struct rdma_path *path, const struct qp_route *route, enum network network);
enum network path_network(const struct rdma_path *path);

/* key.c */
cmd_handler key_new, key_free, key_register, key_deregister;
struct rdma_mr *key_find(u32 key);
unsigned int key_access(u8 rights);
bool key_register_fast(u32 pd, const struct wqe *wqe);
bool key_bind(const struct rdma_qp *qp, const struct wqe *wqe);

/* CQs and SRQs raise one event, and then none until the kernel enables them again. */
struct notifier {
	u32 ring;
	u64 handle;
	u8 toggle;
	bool enabled;
};

/* notifier.c */
void notifier_init(void);
void notifier_raise(struct notifier *n, u16 type);
void notifier_enable(struct notifier *n, u64 doorbell);
bool notifier_accepts_arm(const struct notifier *n, u64 doorbell);

/* cq.c */
struct cq {
	u32 page;
	unsigned int users;
	struct queue queue;
	struct queue old_queue;		/* from a resize until its acknowledgment */
	bool resizing;
	bool overflowed;
	u8 resize_toggle;
	struct notifier notifier;
	enum db_type armed;		/* DB_CQ if it is not */
	u64 announced;			/* entries that an event has told of */
	u64 solicited;			/* entries up to the last solicited one */
	u16 events;
};

cmd_handler cq_new, cq_free, cq_resize;
void cq_post(struct cq *cq, enum cqe_type type, struct cqe *cqe, bool solicited);
void cq_doorbell(struct cq *cq, u64 value);

/* srq.c */
struct srq {
	u32 page;
	bool is_kernel;			/* as for a QP */
	u32 pd;
	unsigned int users;
	struct queue queue;
	struct notifier notifier;
	u32 limit;
};

cmd_handler srq_new, srq_free, srq_show;
void srq_check_limit(struct srq *srq);
void srq_doorbell(struct srq *srq, u64 value);

/* qp.c and modify.c */
struct qp {
	struct rdma_qp core;
	enum qp_type type;
	enum qp_state state;
	u32 flags;
	u32 page;
	/* Its doorbells come on page 0, to which the vendor's driver gives another number. */
	bool is_kernel;
	enum rdma_port lane;		/* its port while both of an aggregate are active */
	u64 handle;
	struct cq *send_cq;
	struct cq *recv_cq;
	struct srq *srq;
	struct queue sq;		/* of WQEs, or of slots if WQEs vary in size */
	struct queue rq;
	u64 fetched;			/* position in the SQ of the next WQE */
	u64 completed;			/* WQEs */
	u64 messages;
	u64 messages_ever;
	u64 entry;			/* index in the PSN or MSN table of the WQE in flight */
	u64 reads_in_address;
	u64 reads_out_address;
	struct cmd_change_qp attr;	/* each attribute as last set */
	struct {
		u32 kbps;
		struct timer pause;
	} shaper;
};

#define to_qp(p) container_of(p, struct qp, core)

cmd_handler qp_new, qp_free, qp_change, qp_show;
struct rdma_qp *qp_find(u32 qpn);
void qp_release(void *object);
void qp_enter_error(struct qp *qp, enum responder_cause cause);
void qp_failed(struct rdma_qp *core, enum rdma_status why, bool reported);
bool qp_well_formed(const struct qp *qp, bool ok, const struct wqe *wqe, const char *flaw);

/* send.c, psn.c, recv.c and raw.c */
void send_doorbell(struct qp *qp, u64 value);
bool send_next(struct rdma_qp *core, struct rdma_wr *wr);
bool send_find(struct rdma_qp *core, u32 psn, struct rdma_wr *wr, u32 *first_psn);
void send_done(struct rdma_qp *core, const struct rdma_wr *wr);
void sgl_from_wqe(struct rdma_sgl *sgl, const struct wqe *wqe, unsigned int count);
bool psn_by_message(void);
u64 psn_entry_bytes(void);
u64 psn_table_bytes(const struct qp *qp);
void psn_doubt(const struct qp *qp, u64 position);
void psn_check(struct qp *qp, const struct wqe *wqe, u64 position, u32 packets);
bool psn_find(const struct qp *qp, u32 psn, u64 *position, u32 *first_psn);
void recv_doorbell(struct qp *qp, u64 value);
bool recv_next(struct rdma_qp *core, struct rdma_recv *recv);
void recv_done(struct rdma_qp *core, const struct rdma_recv *recv, const struct rdma_wc *wc);
bool raw_parse_frame(struct rdma_wr *wr);
bool raw_build_frame(const struct rdma_sgl *sgl, const struct rdma_wc *wc, struct cqe *cqe);

/* shaper.c */
bool shaper_accepts(const struct qp *qp, const struct cmd_change_qp_more *cmd);
void shaper_change(struct qp *qp, const struct cmd_change_qp_more *cmd, struct cmd_reply *reply);
void shaper_charge(struct qp *qp, u32 bytes);
void shaper_release(struct qp *qp);

/* dcb.c */
void dcb_init(void);
void dcb_clear(void);
bool dcb_owns(const struct hwrm_request *req);
hwrm_handler dcb_serve, dcb_show_queues;
void dcb_count_request(const struct qp *qp);

/* sniffer.c */
bool sniffer_owns(const struct hwrm_request *req);
hwrm_handler sniffer_serve;
cmd_handler sniffer_switch;
bool sniffer_forget(const struct qp *qp);

/* push.c */
void push_init(void);
void push_start(struct qp *qp, unsigned int lane, u64 value);
void push_end(struct qp *qp, u64 value);
bool push_data(u64 offset, u64 value);
void push_forget(const struct qp *qp);

/* How an entry of a PSN or MSN table says where its WQE is. */
enum psn_unit { UNIT_NONE, UNIT_POSITIONS, UNIT_SLOTS, UNIT_WRONG };

/* record.c and record_data.c */
void record_init(void);
void record_command(const void *bytes, size_t size, size_t head_offset);
void record_hwrm(const struct hwrm_request *req, size_t size);
void record_register(u64 offset, u32 value);
void record_mailbox(const struct cmd_mailbox *mailbox);
void record_table_entry(const char *what, u64 entry);
void record_data_init(void);
void record_send(const struct qp *qp, const struct wqe *wqe, unsigned int slots);
void record_psn_entry(const struct qp *qp, const struct wqe *wqe, const struct psn_entry *entry,
		      u32 packets, enum psn_unit unit);
void record_receive(const struct qp *qp, const struct wqe *wqe);
void record_doorbell(u64 value);

#endif
