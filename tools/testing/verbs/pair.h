/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Two QPs of the device under test, joined to each other, and their traffic. */
#ifndef VERBS_PAIR_H
#define VERBS_PAIR_H

#include <pthread.h>
#include <stdatomic.h>

#include <rdma/rdma_cma.h>

#include "test.h"

#define ACCESS_RW	(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE | \
			 IBV_ACCESS_REMOTE_READ)
#define ACCESS_ALL	(ACCESS_RW | IBV_ACCESS_REMOTE_ATOMIC)
#define MAX_SGE		6
#define MAX_INLINE	96
#define QKEY		0x1234abcd

/**
 * struct end - one QP with its CQ and its registered buffer
 * @qp: the QP
 * @cq: takes sends and receives
 * @id: NULL unless the connection manager joined the QPs
 * @mr: covers @buf
 * @buf: random bytes at first
 * @want: what @buf should hold
 * @peer: the other end
 */
struct end {
	struct ibv_qp *qp;
	struct ibv_cq *cq;
	struct rdma_cm_id *id;
	struct ibv_mr *mr;
	uint8_t *buf;
	uint8_t *want;
	struct end *peer;
};

/* A case sets the fields of the first block that it cares about. */
struct pair {
	enum ibv_qp_type type;
	unsigned int depth;
	unsigned int send_sge;
	unsigned int recv_sge;
	unsigned int inline_size;
	bool signal_all;
	int cq_depth;
	int vector;
	size_t size;
	const char *addr;
	struct ibv_pd *pd;
	struct ibv_srq *srq;		/* feeds b */

	struct ibv_comp_channel *channel;
	struct rdma_event_channel *events;
	struct rdma_cm_id *listener;
	struct end a, b;		/* a connects, b accepts */
};

/**
 * struct caller - a thread on CPU 1 that calls rdma_connect()
 * @p: its id and QP, and a listener that never accepts
 * @thread: the thread
 * @calling: it is inside rdma_connect()
 */
struct caller {
	struct pair p;
	pthread_t thread;
	atomic_bool calling;
};

struct op {
	struct ibv_send_wr wr;
	struct ibv_sge sge[MAX_SGE];
};

/* pair.c */
void pair_alloc(struct pair *p);
struct ibv_qp_init_attr pair_qp_attr(const struct pair *p, const struct end *e);
void pair_open(struct pair *p);
void pair_close(struct pair *p);

/* roce.c */
struct sockaddr_storage parse_addr(const char *text);
int find_gid(const char *addr, struct ibv_gid_entry *entry);
struct ibv_ah_attr route_to(const char *addr);
struct ibv_qp_attr roce_attr(const struct pair *p, const struct end *e);
int roce_step_mask(enum ibv_qp_type type, enum ibv_qp_state to);
void roce_start(struct ibv_qp *qp, struct ibv_qp_attr attr);
void roce_create(struct pair *p);
void roce_join(struct pair *p);
void set_state(struct ibv_qp *qp, enum ibv_qp_state state);
struct ibv_qp_attr query_qp(struct ibv_qp *qp);

/* connect.c */
struct rdma_cm_event *cm_next(struct pair *p, int ms);
struct rdma_cm_event *cm_await(struct pair *p, enum rdma_cm_event_type type);
void cm_skip(struct pair *p, enum rdma_cm_event_type type);
struct rdma_cm_id *cm_bind(struct pair *p);
void cm_listen(struct pair *p, int backlog);
void cm_resolve(struct pair *p, struct sockaddr *to);
void cm_connect(struct pair *p, const void *data, uint8_t len);
void cm_prepare_accept(struct pair *p, struct rdma_cm_event *request);
void cm_accept(struct pair *p, struct rdma_cm_event *request, const void *data,
	       uint8_t len);
void cm_join(struct pair *p);

/* caller.c */
void caller_prepare(struct caller *c);
void caller_start(struct caller *c);
void caller_finish(struct caller *c);

/* traffic.c */
struct ibv_sge sge_at(const struct end *e, size_t at, size_t len);
void op_init(struct op *op, const struct end *e, enum ibv_wr_opcode opcode,
	     size_t local, size_t remote, size_t len);
void op_chain(struct op *ops, unsigned int n);
uint64_t post(const struct end *e, struct op *op);
uint64_t post_op(const struct end *e, enum ibv_wr_opcode opcode, size_t local,
		 size_t remote, size_t len);
uint64_t post_recv_list(const struct end *e, struct ibv_sge *sge, int n);
uint64_t post_recv(const struct end *e, size_t at, size_t len);
struct ibv_wc next_wc(struct ibv_cq *cq);
struct ibv_wc expect_status(const struct end *e, uint64_t wr_id,
			    enum ibv_wc_status status);
struct ibv_wc expect_done(const struct end *e, uint64_t wr_id,
			  enum ibv_wc_opcode opcode);
void expect_no_wc(struct ibv_cq *cq);
void arrived(struct end *to, size_t at, size_t from, size_t len);
void expect_buffers(const struct pair *p);
void send_one(struct end *e, size_t local, size_t remote, size_t len);
void exercise(struct pair *p);

/* race.c */
_Noreturn void churn_for_ever(unsigned int *laps);
_Noreturn void connect_for_ever(unsigned int *carried);

/* error.c */
void expect_refused(struct pair *p, const struct op *bad,
		    enum ibv_wc_status status);

#endif
