/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_CMD_H
#define BNXT_RE_ADAPTER_CMD_H

#include <libhca/cmdslot.h>

#include "adapter/eq.h"
#include "hw/cmd.h"

struct ib_device;

/**
 * struct bnxt_re_cmdq - the command queue to the RoCE firmware
 * @slots: the commands in flight; its lock protects @buf, @ring and @used
 * @buf: the ring of requests
 * @ring: its indices, of which only the producer's is in use
 * @used: a request has been sent; the doorbell for the first one is marked
 * @replies: the event ring for replies and errors
 */
struct bnxt_re_cmdq {
	struct hca_cmdslots slots;
	struct hca_buf buf;
	struct hca_ring ring;
	bool used;
	struct bnxt_re_eq replies;
};

int bnxt_re_cmdq_init(struct bnxt_re_dev *dev);
void bnxt_re_cmdq_exit(struct bnxt_re_dev *dev);
int bnxt_re_cmdq_up(struct ib_device *ibdev);
void bnxt_re_cmdq_down(struct ib_device *ibdev);
bool bnxt_re_cmdq_drain(struct bnxt_re_dev *dev);
int bnxt_re_cmd_exec(struct bnxt_re_dev *dev, enum bnxt_re_op op, struct hca_cmd *cmd);
int bnxt_re_cmd_run(struct bnxt_re_dev *dev, enum bnxt_re_op op, void *req,
		    size_t size, struct bnxt_re_event *result, enum hca_cmd_mode mode);
int bnxt_re_cmd_query(struct bnxt_re_dev *dev, enum bnxt_re_op op, void *req,
		      size_t size, void *answer, size_t answer_size);

/* The usual call of bnxt_re_cmd_run(): it sends all of *@req, and sleeps. */
#define bnxt_re_cmd(dev, op, req, result) \
	bnxt_re_cmd_run(dev, op, req, sizeof(*(req)), result, HCA_CMD_SLEEP)

#endif
