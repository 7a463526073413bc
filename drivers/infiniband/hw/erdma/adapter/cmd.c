// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Puts commands on the adapter's command ring and collects the replies. libhca
 * matches replies to callers, and deals with timeouts.
 */

#include <linux/module.h>

#include "adapter/cmd.h"
#include "erdma.h"

#define ERDMA_CMD_SIZE		(ERDMA_CMD_SLOTS * ERDMA_SLOT_SIZE)
#define ERDMA_CMD_DEPTH		(ERDMA_CMD_COUNT * ERDMA_CMD_SLOTS)

/*
 * Real firmware may need this long, so only a kernel with fault injection can
 * shorten the timeout.
 */
static unsigned int command_timeout_ms = 15000;
#ifdef CONFIG_FAULT_INJECTION
module_param(command_timeout_ms, uint, 0444);
MODULE_PARM_DESC(command_timeout_ms, "Command timeout, for fault injection");
#endif

#define ERDMA_CMD_NAME(name)	case ERDMA_CMD_##name: return #name

static const char *erdma_cmd_name(enum erdma_cmd_opcode opcode)
{
	switch (opcode) {
	ERDMA_CMD_NAME(QUERY_DEVICE);
	ERDMA_CMD_NAME(CREATE_QP);
	ERDMA_CMD_NAME(DESTROY_QP);
	ERDMA_CMD_NAME(MODIFY_QP);
	ERDMA_CMD_NAME(CREATE_CQ);
	ERDMA_CMD_NAME(DESTROY_CQ);
	ERDMA_CMD_NAME(REFLUSH);
	ERDMA_CMD_NAME(REG_MR);
	ERDMA_CMD_NAME(DEREG_MR);
	ERDMA_CMD_NAME(SET_GID);
	ERDMA_CMD_NAME(CREATE_AH);
	ERDMA_CMD_NAME(DESTROY_AH);
	ERDMA_CMD_NAME(QUERY_QP);
	ERDMA_CMD_NAME(CREATE_EQ);
	ERDMA_CMD_NAME(DESTROY_EQ);
	ERDMA_CMD_NAME(QUERY_FIRMWARE);
	ERDMA_CMD_NAME(SET_MTU);
	ERDMA_CMD_NAME(GET_STATS);
	ERDMA_CMD_NAME(SET_PAGE_SIZE);
	ERDMA_CMD_NAME(SET_RETRANSMISSIONS);
	ERDMA_CMD_NAME(ALLOC_DB);
	ERDMA_CMD_NAME(FREE_DB);
	ERDMA_CMD_NAME(SET_EXTENDED);
	}
	return "?";
}

/*
 * A reply names its command only by the ring slot, so a command's cookie must
 * follow from its slot.
 */
static u32 erdma_cmd_cookie(u32 slot)
{
	return slot / ERDMA_CMD_SLOTS % ERDMA_CMD_COUNT;
}

static bool erdma_cmd_submit(struct hca_cmdslots *slots, struct hca_cmd *cmd,
			     u32 cookie)
{
	struct erdma_queue *sq = &container_of(slots, struct erdma_cmdq, slots)->sq;
	__le64 *entry = erdma_queue_slot(sq, sq->ring.prod);

	if (cookie != erdma_cmd_cookie(sq->ring.prod))
		return false;

	sq->ring.prod += ERDMA_CMD_SLOTS;
	memset(entry, 0, ERDMA_CMD_SIZE);
	memcpy(entry, cmd->request, min_t(size_t, cmd->request_size, ERDMA_CMD_SIZE));
	*entry |= cpu_to_le64(FIELD_PREP(ERDMA_HDR_END, sq->ring.prod) |
			      FIELD_PREP(ERDMA_HDR_COOKIE, cookie) |
			      FIELD_PREP(ERDMA_HDR_MORE_SLOTS, ERDMA_CMD_SLOTS - 1));
	erdma_db_ring(sq, FIELD_PREP(ERDMA_WQ_DB_INDEX, sq->ring.prod));
	return true;
}

/* Passes the replies that have arrived to libhca. */
static void erdma_cmdq_deliver(struct erdma_cmdq *cmdq)
{
	struct erdma_queue *cq = &cmdq->cq;

	lockdep_assert_held(&cmdq->cq_lock);

	for (u32 budget = ERDMA_CMD_DEPTH; budget; budget--) {
		struct erdma_cqe *cqe = erdma_queue_cqe(cq, cq->ring.cons);

		if (!cqe)
			break;
		hca_cmd_complete(&cmdq->slots, erdma_cmd_cookie(be32_to_cpu(cqe->slot)),
				 cqe, sizeof(*cqe));
		cq->ring.cons++;
	}
}

static void erdma_cmd_poll(struct hca_cmdslots *slots)
{
	struct erdma_cmdq *cmdq = container_of(slots, struct erdma_cmdq, slots);

	guard(spinlock_irqsave)(&cmdq->cq_lock);

	erdma_cmdq_deliver(cmdq);
}

static u32 erdma_cmd_status(const void *reply)
{
	const struct erdma_cqe *cqe = reply;

	return be32_get_bits(cqe->hdr, ERDMA_CQE_STATUS);
}

/**
 * erdma_reply_succeeded() - tell whether a late reply reports success
 * @reply: the reply, as libhca passes it to the late() callback of a command
 *
 * Context: Any context.
 * Return: true if the firmware has carried the command out.
 */
bool erdma_reply_succeeded(const void *reply)
{
	return !erdma_cmd_status(reply);
}

/*
 * There is no ping operation, because a command's place in the ring cannot be
 * reused before its reply. Only the missing replies make the adapter usable
 * again.
 */
static const struct hca_cmd_ops erdma_cmd_ops = {
	.slots = ERDMA_CMD_COUNT,
	.cookies = ERDMA_CMD_COUNT,
	.submit = erdma_cmd_submit,
	.poll = erdma_cmd_poll,
	.status = erdma_cmd_status,
};

static void erdma_cmdq_rearm(struct erdma_cmdq *cmdq, u32 new_events)
{
	guard(spinlock_irqsave)(&cmdq->cq_lock);

	erdma_cmdq_deliver(cmdq);
	cmdq->events += new_events;
	erdma_db_ring(&cmdq->cq,
		      ERDMA_CQ_DB_ARM |
		      FIELD_PREP(ERDMA_CQ_DB_INDEX, cmdq->cq.ring.cons) |
		      FIELD_PREP(ERDMA_CQ_DB_EVENTS, cmdq->events) |
		      FIELD_PREP(ERDMA_CQ_DB_SERIAL, cmdq->events));
}

/**
 * erdma_cmdq_events_up() - switch the command queue from polling to interrupts
 * @ibdev: the device
 *
 * The commands that create the event queues poll for their replies. Every later
 * command sleeps until the interrupt.
 *
 * Context: Process context. Takes and releases the lock of the reply ring.
 * Return: Always 0.
 */
int erdma_cmdq_events_up(struct ib_device *ibdev)
{
	struct erdma_cmdq *cmdq = &to_erdma_dev(ibdev)->cmdq;

	erdma_cmdq_rearm(cmdq, 0);
	cmdq->mode = HCA_CMD_SLEEP;
	return 0;
}

/**
 * erdma_cmdq_event() - deliver the replies that an event has announced, and rearm
 * @dev: the device
 *
 * Context: Hard interrupt. Takes and releases the lock of the reply ring.
 */
void erdma_cmdq_event(struct erdma_dev *dev)
{
	erdma_cmdq_rearm(&dev->cmdq, 1);
}

/**
 * erdma_cmd_run() - send a command and wait for its reply
 * @dev: the device
 * @opcode: the command
 * @cmd: has the mode and the request, whose header is filled in here
 * @reply: receives the result; may be NULL
 *
 * If the firmware falls silent, a caller that may sleep returns only after the
 * adapter has been reset and fenced.
 *
 * Context: Any context if the mode is HCA_CMD_ATOMIC. Otherwise it sleeps.
 * Return: 0; -EIO if the firmware refuses; -ETIMEDOUT if the command was sent
 * and not answered; or -ENETDOWN or -EBUSY if it was not sent.
 */
int erdma_cmd_run(struct erdma_dev *dev, enum erdma_cmd_opcode opcode, struct hca_cmd *cmd,
		  struct erdma_reply *reply)
{
	struct erdma_cqe cqe;
	u32 status;
	int err;

	*(__le64 *)cmd->request = le64_encode_bits(opcode, ERDMA_HDR_OPCODE);
	cmd->name = erdma_cmd_name(opcode);
	cmd->reply = &cqe;
	cmd->reply_size = sizeof(cqe);
	err = hca_cmd_run(&dev->cmdq.slots, cmd);
	cmd->reply = NULL;
	if (err)
		return err;

	status = erdma_cmd_status(&cqe);
	if (status) {
		dev_warn_ratelimited(&dev->pdev->dev,
				     "command %s failed with status %#x\n",
				     cmd->name, status);
		return -EIO;
	}

	if (!reply)
		return 0;

	for (size_t i = 0; i < ARRAY_SIZE(reply->word); i++)
		reply->word[i] = be32_to_cpu(cqe.reply[2 * i]) |
				 (u64)be32_to_cpu(cqe.reply[2 * i + 1]) << 32;
	return 0;
}

/**
 * erdma_cmd_exec() - send a command and sleep until its reply
 * @dev: the device
 * @opcode: the command
 * @req: the request, whose header is filled in here
 * @size: the size of @req in bytes
 * @reply: receives the result; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: 0 or an error of erdma_cmd_run().
 */
int erdma_cmd_exec(struct erdma_dev *dev, enum erdma_cmd_opcode opcode, void *req,
		   size_t size, struct erdma_reply *reply)
{
	struct hca_cmd cmd = { .request = req, .request_size = size, .mode = dev->cmdq.mode };

	return erdma_cmd_run(dev, opcode, &cmd, reply);
}

/**
 * erdma_cmd_word() - send a command that has at most one parameter
 * @dev: the device
 * @opcode: the command
 * @value: the parameter, or 0
 * @reply: receives the result; may be NULL
 *
 * Context: Process context. May sleep.
 * Return: 0 or an error of erdma_cmd_run().
 */
int erdma_cmd_word(struct erdma_dev *dev, enum erdma_cmd_opcode opcode,
		   u32 value, struct erdma_reply *reply)
{
	struct erdma_req_word req = { .value = cpu_to_le32(value) };

	return erdma_cmd(dev, opcode, &req, reply);
}

/**
 * erdma_destroy() - destroy a QP or a CQ in the firmware
 * @dev: the device
 * @opcode: the command that destroys this kind of object
 * @id: the object's number
 *
 * Context: Process context. May sleep.
 * Return: HCA_RELEASED if the firmware has confirmed that the object is gone,
 * and otherwise HCA_HELD. The caller frees the object's memory and number with
 * it.
 */
hca_hold_t erdma_destroy(struct erdma_dev *dev, enum erdma_cmd_opcode opcode, u32 id)
{
	int err;

	err = erdma_cmd_word(dev, opcode, id, NULL);
	return hca_hold_after_destroy(err);
}

/**
 * erdma_cmdq_init() - allocate the command queue, without touching the adapter
 * @dev: the device
 *
 * The caller must call erdma_cmdq_exit() even if this fails.
 *
 * Context: Process context. May sleep.
 * Return: 0 or -ENOMEM.
 */
int erdma_cmdq_init(struct erdma_dev *dev)
{
	struct erdma_cmdq *cmdq = &dev->cmdq;
	int err;

	spin_lock_init(&cmdq->cq_lock);
	cmdq->mode = HCA_CMD_POLL;

	err = hca_cmdslots_init(&cmdq->slots, dev->function, &erdma_cmd_ops,
				command_timeout_ms);
	if (err)
		return err;

	err = erdma_queue_alloc(dev, &cmdq->sq, &cmdq->sq_mem, ERDMA_CMD_DEPTH, ERDMA_SLOT_SIZE,
				ERDMA_DB_CMD_SQ);
	if (err)
		return err;

	err = erdma_queue_alloc(dev, &cmdq->cq, &cmdq->cq_mem, ERDMA_CMD_DEPTH, ERDMA_SLOT_SIZE,
				ERDMA_DB_CMD_CQ);
	if (err)
		return err;

	return erdma_queue_alloc(dev, &cmdq->eq, &cmdq->eq_mem, ERDMA_CMD_COUNT,
				 sizeof(struct erdma_eqe), ERDMA_DB_EQ(0));
}

/**
 * erdma_cmdq_exit() - free the command queue
 * @dev: the device, whose firmware has been reset or was never started
 *
 * Context: Process context. May sleep.
 */
void erdma_cmdq_exit(struct erdma_dev *dev)
{
	struct erdma_cmdq *cmdq = &dev->cmdq;

	hca_cmdslots_exit(&cmdq->slots);
	erdma_queue_free(dev, &cmdq->eq_mem, HCA_RELEASED);
	erdma_queue_free(dev, &cmdq->cq_mem, HCA_RELEASED);
	erdma_queue_free(dev, &cmdq->sq_mem, HCA_RELEASED);
}
