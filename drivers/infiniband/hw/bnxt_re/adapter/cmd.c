// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The command queue to the RoCE firmware, and the ring on which the firmware answers. */

#include <linux/io.h>

#include "adapter/cmd.h"
#include "adapter/events.h"
#include "bnxt_re.h"

/* Half of the ring is for pings, and the other half is more than the commands need. */
#define BNXT_RE_CMDQ_DEPTH	8192
#define BNXT_RE_CMDS_IN_FLIGHT	64
#define BNXT_RE_CMD_COOKIES	4096

static_assert(2 * BNXT_RE_CMD_COOKIES == BNXT_RE_COOKIE + 1);

static const char *bnxt_re_op_name(enum bnxt_re_op op)
{
#define NAME(name) case BNXT_RE_OP_##name: return #name
	switch (op) {
	NAME(CREATE_QP);
	NAME(DESTROY_QP);
	NAME(MODIFY_QP);
	NAME(QUERY_QP);
	NAME(CREATE_SRQ);
	NAME(DESTROY_SRQ);
	NAME(QUERY_SRQ);
	NAME(CREATE_CQ);
	NAME(DESTROY_CQ);
	NAME(RESIZE_CQ);
	NAME(ALLOC_KEY);
	NAME(FREE_KEY);
	NAME(REGISTER_MR);
	NAME(ADD_GID);
	NAME(DELETE_GID);
	NAME(MODIFY_GID);
	NAME(CREATE_QP1);
	NAME(CREATE_AH);
	NAME(DESTROY_AH);
	NAME(START);
	NAME(STOP);
	NAME(QUERY_LIMITS);
	NAME(SHARE_RESOURCES);
	NAME(READ_CONTEXT);
	NAME(QUERY_VERSION);
	NAME(MODIFY_CC);
	NAME(QUERY_CC);
	NAME(QUERY_ERRORS);
	NAME(AGGREGATE);
	NAME(QUERY_TRAFFIC);
	NAME(MIRROR);
	}
#undef NAME
	return "?";
}

/* A request is either a bare command, or a chain of records whose first holds the command. */
static struct bnxt_re_cmd_hdr *bnxt_re_cmd_header(void *req)
{
	struct bnxt_re_record *record = req;

	if (record->magic == cpu_to_le16(BNXT_RE_RECORD_MAGIC))
		return (void *)(record + 1);
	return req;
}

static bool bnxt_re_cmdq_submit(struct hca_cmdslots *slots, struct hca_cmd *cmd,
				u32 cookie)
{
	struct bnxt_re_dev *dev = bnxt_re_slots_dev(slots);
	struct bnxt_re_cmdq *cmdq = &dev->cmdq;
	struct hca_ring *ring = &cmdq->ring;
	u32 head;

	if (cmd->mode == HCA_CMD_ATOMIC)
		cookie |= BNXT_RE_COOKIE_POLLED;
	bnxt_re_cmd_header(cmd->request)->cookie = cpu_to_le16(cookie);

	for (size_t done = 0; done < cmd->request_size; done += BNXT_RE_SLOT) {
		void *slot = cmdq->buf.cpu + hca_ring_slot(ring, ring->prod) * BNXT_RE_SLOT;

		ring->prod++;
		memcpy_and_pad(slot, BNXT_RE_SLOT, cmd->request + done,
			       cmd->request_size - done, 0);
	}

	head = ring->prod & BNXT_RE_CMDQ_HEAD_INDEX;
	if (!cmdq->used)
		head |= BNXT_RE_CMDQ_HEAD_FIRST;
	writel(head, dev->regs + BNXT_RE_REG_CMDQ_HEAD);
	writel(1, dev->regs + BNXT_RE_REG_CMDQ_GO);
	cmdq->used = true;
	return true;
}

static void bnxt_re_cmdq_ping(struct hca_cmdslots *slots, u32 cookie)
{
	struct bnxt_re_cmd_hdr req = { .op = BNXT_RE_OP_QUERY_VERSION, .slots = 1 };
	struct hca_cmd cmd = { .request = &req, .request_size = sizeof(req) };

	bnxt_re_cmdq_submit(slots, &cmd, cookie);
}

static void bnxt_re_cmdq_poll(struct hca_cmdslots *slots)
{
	bnxt_re_eq_poll(&bnxt_re_slots_dev(slots)->cmdq.replies, false);
}

static u32 bnxt_re_cmdq_status(const void *reply)
{
	const struct bnxt_re_event *event = reply;

	return event->status;
}

static const struct hca_cmd_ops bnxt_re_cmd_ops = {
	.slots = BNXT_RE_CMDS_IN_FLIGHT,
	.cookies = BNXT_RE_CMD_COOKIES,
	.submit = bnxt_re_cmdq_submit,
	.ping = bnxt_re_cmdq_ping,
	.poll = bnxt_re_cmdq_poll,
	.status = bnxt_re_cmdq_status,
};

/* Takes one entry of the ring for replies, in the interrupt or for a caller that polls. */
static void bnxt_re_cmdq_event(struct bnxt_re_dev *dev, const struct bnxt_re_event *event)
{
	u8 type = FIELD_GET(BNXT_RE_EVENT_TYPE, event->type);
	struct hca_journal *journal = dev->journal;
	u32 id = le32_to_cpu(event->value);

	if (type == BNXT_RE_EVENT_FUNCTION) {
		hca_journal_event(journal, "FUNCTION", 0, event->code);
		dev_warn_ratelimited(&dev->en->pdev->dev,
				     BNXT_RE_LOG "adapter reports event %#x\n", event->code);
	}
	if (type != BNXT_RE_EVENT_OBJECT)
		return;

	if (event->code == BNXT_RE_CODE_QP_ERROR) {
		hca_journal_event(journal, "QP_ERROR", id,
				  event->responder_fault << 8 | event->requester_fault);
		dev->events.qp_error(dev, event);
	} else if (event->code == BNXT_RE_CODE_CQ_ERROR) {
		hca_journal_event(journal, "CQ_ERROR", id, event->status);
		dev->events.cq_error(dev, id);
	} else if (event->code < BNXT_RE_CODE_QP_ERROR) {
		/* Only the flag is masked, so a cookie that was never sent matches nothing. */
		u16 cookie = le16_to_cpu(event->cookie) & ~BNXT_RE_COOKIE_POLLED;

		hca_cmd_complete(&dev->cmdq.slots, cookie, event, sizeof(*event));
	}
}

/**
 * bnxt_re_cmd_exec() - send a command and wait for its reply
 * @dev: the device
 * @op: the command
 * @cmd: has the request, room for a struct bnxt_re_event as the reply, and the mode.
 *	 This fills in its name, and the opcode and size in the request's header.
 *
 * Context: May sleep, unless the mode is HCA_CMD_ATOMIC.
 * Return: 0, the errno for the firmware's refusal, or an error of hca_cmd_run().
 */
int bnxt_re_cmd_exec(struct bnxt_re_dev *dev, enum bnxt_re_op op, struct hca_cmd *cmd)
{
	struct bnxt_re_cmd_hdr *hdr = bnxt_re_cmd_header(cmd->request);
	const struct bnxt_re_event *reply = cmd->reply;
	int err;

	hdr->op = op;
	if (hdr == cmd->request)
		hdr->slots = DIV_ROUND_UP(cmd->request_size, BNXT_RE_SLOT);
	cmd->name = bnxt_re_op_name(op);
	cmd->reply_size = sizeof(*reply);

	err = hca_cmd_run(&dev->cmdq.slots, cmd);
	if (err)
		return err;
	if (!reply->status)
		return 0;

	/* A user can exhaust the adapter at will, so that is not logged. */
	if (reply->status == BNXT_RE_STATUS_NO_RESOURCES)
		return -ENOMEM;

	dev_err_ratelimited(&dev->en->pdev->dev, BNXT_RE_LOG "command %s failed with status %u\n",
			    cmd->name, reply->status);
	return reply->status == BNXT_RE_STATUS_BAD_PARAMETER ? -EINVAL : -EIO;
}

/**
 * bnxt_re_cmd_run() - send a command that needs no callback
 * @dev: the device
 * @op: the command
 * @req: the request, whose header this fills in
 * @size: of @req
 * @result: receives the reply; may be NULL
 * @mode: how to wait
 *
 * Context: May sleep, unless @mode is HCA_CMD_ATOMIC.
 * Return: As bnxt_re_cmd_exec().
 */
int bnxt_re_cmd_run(struct bnxt_re_dev *dev, enum bnxt_re_op op, void *req,
		    size_t size, struct bnxt_re_event *result, enum hca_cmd_mode mode)
{
	struct bnxt_re_event reply;
	struct hca_cmd cmd = {
		.request = req,
		.request_size = size,
		.reply = result ? result : &reply,
		.mode = mode,
	};

	return bnxt_re_cmd_exec(dev, op, &cmd);
}

/**
 * bnxt_re_cmd_query() - send a command whose answer comes by DMA
 * @dev: the device
 * @op: the command
 * @req: the request, whose header this fills in
 * @size: of @req
 * @answer: receives the answer; it is left alone if the command fails
 * @answer_size: of @answer
 *
 * Context: May sleep.
 * Return: As bnxt_re_cmd_exec().
 */
int bnxt_re_cmd_query(struct bnxt_re_dev *dev, enum bnxt_re_op op, void *req,
		      size_t size, void *answer, size_t answer_size)
{
	struct bnxt_re_cmd_hdr *hdr = req;
	struct hca_buf buf;
	int err;

	err = hca_buf_alloc(dev->function, &buf, ALIGN(answer_size, BNXT_RE_SLOT));
	if (err)
		return err;

	hdr->answer_slots = buf.size / BNXT_RE_SLOT;
	hdr->answer_addr = cpu_to_le64(buf.dma);
	err = bnxt_re_cmd_run(dev, op, req, size, NULL, HCA_CMD_SLEEP);
	if (!err)
		memcpy(answer, buf.cpu, answer_size);
	hca_buf_free(dev->function, &buf, hca_hold_after_run(err));
	return err;
}

/**
 * bnxt_re_cmdq_drain() - wait for the commands in flight
 * @dev: the device, whose verbs can send no further command
 *
 * Context: May sleep.
 * Return: false if the firmware is silent.
 */
bool bnxt_re_cmdq_drain(struct bnxt_re_dev *dev)
{
	struct bnxt_re_cmd_hdr req = {};
	int err;

	if (!hca_cmdslots_drain(&dev->cmdq.slots))
		return false;
	if (!hca_cmdslots_overdue(&dev->cmdq.slots))
		return true;

	/*
	 * The firmware answers in order. Once it has answered one more command, those
	 * that have timed out have been answered too, or are lost.
	 */
	err = bnxt_re_cmd_run(dev, BNXT_RE_OP_QUERY_VERSION, &req, sizeof(req), NULL,
			      HCA_CMD_TEARDOWN);
	return !err || hca_cmd_refused(err);
}

/**
 * bnxt_re_cmdq_init() - allocate the command queue, without touching the adapter
 * @dev: the device
 *
 * Context: May sleep.
 * Return: 0 or an errno. Either way, the caller ends with bnxt_re_cmdq_exit().
 */
int bnxt_re_cmdq_init(struct bnxt_re_dev *dev)
{
	struct bnxt_re_cmdq *cmdq = &dev->cmdq;
	int err;

	hca_ring_init(&cmdq->ring, BNXT_RE_CMDQ_DEPTH);
	bnxt_re_eq_init(dev, &cmdq->replies, bnxt_re_cmdq_event);
	/* A completion handler may poll for a reply under its notification queue's lock. */
	lockdep_set_subclass(&cmdq->replies.lock, SINGLE_DEPTH_NESTING);

	/* The timeout is set later, when the firmware has named it. */
	err = hca_cmdslots_init(&cmdq->slots, dev->function, &bnxt_re_cmd_ops, 0);
	if (err)
		return err;

	return hca_buf_alloc(dev->function, &cmdq->buf, BNXT_RE_CMDQ_DEPTH * BNXT_RE_SLOT);
}

/**
 * bnxt_re_cmdq_exit() - undo bnxt_re_cmdq_init()
 * @dev: the device
 *
 * Context: May sleep.
 */
void bnxt_re_cmdq_exit(struct bnxt_re_dev *dev)
{
	struct bnxt_re_cmdq *cmdq = &dev->cmdq;
	hca_hold_t hold = dev->fw_hold;

	/* Firmware that has left a command unanswered may yet read it from the ring. */
	if (hca_cmdslots_overdue(&cmdq->slots))
		hold |= HCA_HELD;
	hca_cmdslots_exit(&cmdq->slots);
	hca_buf_free(dev->function, &cmdq->buf, hold);
}

/**
 * bnxt_re_cmdq_up() - open the ring for replies, and tell the firmware of the queue
 * @ibdev: the device
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_cmdq_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_eq *replies = &dev->cmdq.replies;
	struct bnxt_re_cmdq_setup setup = {
		.addr = cpu_to_le64(dev->cmdq.buf.dma),
		.geometry = le16_encode_bits(BNXT_RE_CMDQ_DEPTH, BNXT_RE_CMDQ_SLOTS),
	};
	int err;

	snprintf(replies->name, sizeof(replies->name), "bnxt_re-creq@pci:%s",
		 pci_name(dev->en->pdev));
	err = bnxt_re_eq_open(replies, 0, BNXT_RE_REPLY_ENTRIES);
	if (err)
		return err;

	setup.reply_ring = cpu_to_le16(replies->id);
	__iowrite32_copy(dev->regs + BNXT_RE_REG_CMDQ_SETUP, &setup,
			 sizeof(setup) / sizeof(u32));
	return 0;
}

/**
 * bnxt_re_cmdq_down() - undo bnxt_re_cmdq_up()
 * @ibdev: the device
 *
 * Context: May sleep.
 */
void bnxt_re_cmdq_down(struct ib_device *ibdev)
{
	bnxt_re_eq_close(&to_bnxt_re_dev(ibdev)->cmdq.replies);
}
