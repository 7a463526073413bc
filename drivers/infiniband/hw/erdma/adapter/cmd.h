/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The command queue, and the functions that send commands to the firmware. */
#ifndef ERDMA_ADAPTER_CMD_H
#define ERDMA_ADAPTER_CMD_H

#include <libhca/cmdslot.h>

#include "adapter/queue.h"
#include "hw/cmd.h"

/**
 * struct erdma_cmdq - the command queue
 * @slots: libhca's record of the commands in flight. Its lock protects @sq.
 * @sq: the ring of commands
 * @cq_lock: serialises the interrupt handler and the callers that poll for a reply
 * @cq: the ring of replies
 * @eq: the ring of events that announce replies
 * @sq_mem: the memory of @sq
 * @cq_mem: the memory of @cq
 * @eq_mem: the memory of @eq
 * @events: counts the interrupts with such events, because arming @cq must quote that
 * @mode: how a caller that may sleep waits for its reply
 */
struct erdma_cmdq {
	struct hca_cmdslots slots;
	struct erdma_queue sq;
	spinlock_t cq_lock; /* Protects @cq and @events. */
	struct erdma_queue cq;
	struct erdma_queue eq;
	struct erdma_queue_mem sq_mem;
	struct erdma_queue_mem cq_mem;
	struct erdma_queue_mem eq_mem;
	u32 events;
	enum hca_cmd_mode mode;
};

/* The result of a command, in host byte order. */
struct erdma_reply {
	u64 word[2];
};

bool erdma_reply_succeeded(const void *reply);
int erdma_cmdq_events_up(struct ib_device *ibdev);
void erdma_cmdq_event(struct erdma_dev *dev);
int erdma_cmd_run(struct erdma_dev *dev, enum erdma_cmd_opcode opcode, struct hca_cmd *cmd,
		  struct erdma_reply *reply);
int erdma_cmd_exec(struct erdma_dev *dev, enum erdma_cmd_opcode opcode, void *req,
		   size_t size, struct erdma_reply *reply);
int erdma_cmd_word(struct erdma_dev *dev, enum erdma_cmd_opcode opcode,
		   u32 value, struct erdma_reply *reply);
hca_hold_t erdma_destroy(struct erdma_dev *dev, enum erdma_cmd_opcode opcode, u32 id);
int erdma_cmdq_init(struct erdma_dev *dev);
void erdma_cmdq_exit(struct erdma_dev *dev);

/* Calls erdma_cmd_exec() with the size of the structure that @req points to. */
#define erdma_cmd(dev, opcode, req, reply) \
	erdma_cmd_exec(dev, opcode, req, sizeof(*(req)), reply)

#endif
