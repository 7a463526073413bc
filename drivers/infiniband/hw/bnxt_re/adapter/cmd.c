// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The command queue to the RoCE firmware, and what comes back on its ring. */

#include <linux/io.h>

#include "qp.h"

/* Half of the ring is for pings, and the rest is more than the commands need. */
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
	NAME(QUERY_TRAFFIC);
	NAME(MIRROR);
	}
#undef NAME
	return "?";
}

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
	struct bnxt_re_dev *dev = container_of(slots, struct bnxt_re_dev, cmdq.slots);
	struct bnxt_re_cmdq *cmdq = &dev->cmdq;
	struct hca_ring *ring = &cmdq->ring;

	if (cmd->mode == HCA_CMD_ATOMIC)
		cookie |= BNXT_RE_COOKIE_POLLED;
	bnxt_re_cmd_header(cmd->request)->cookie = cpu_to_le16(cookie);

	for (size_t done = 0; done < cmd->request_size; done += BNXT_RE_SLOT)
		memcpy_and_pad(cmdq->buf.cpu +
			       hca_ring_slot(ring, ring->prod++) * BNXT_RE_SLOT,
			       BNXT_RE_SLOT, cmd->request + done,
			       cmd->request_size - done, 0);

	writel((ring->prod & BNXT_RE_CMDQ_HEAD_INDEX) |
	       (cmdq->used ? 0 : BNXT_RE_CMDQ_HEAD_FIRST),
	       dev->regs + BNXT_RE_REG_CMDQ_HEAD);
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
	bnxt_re_evq_poll(&container_of(slots, struct bnxt_re_cmdq, slots)->replies,
			 false);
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

/* Whoever polls for a reply gets here too, so no consumer is called back. */
static void bnxt_re_cmdq_event(struct bnxt_re_dev *dev,
			       const struct bnxt_re_event *event)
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
		bnxt_re_qp_error(dev, event);
	} else if (event->code == BNXT_RE_CODE_CQ_ERROR) {
		hca_journal_event(journal, "CQ_ERROR", id, event->status);
		bnxt_re_cq_error(dev, id);
	} else if (event->code < BNXT_RE_CODE_QP_ERROR) {
		/* All other bits count, so a cookie that was never sent matches no command. */
		u16 cookie = le16_to_cpu(event->cookie) & ~BNXT_RE_COOKIE_POLLED;

		hca_cmd_complete(&dev->cmdq.slots, cookie, event, sizeof(*event));
	}
}

/**
 * bnxt_re_cmd_exec() - send a command and wait for its reply
 * @dev: the device
 * @op: the command
 * @cmd: complete but for its name; the reply is a struct bnxt_re_event, and the
 *	 request's header gets @op and the size
 *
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
	if (err || !reply->status)
		return err;
	if (reply->status == BNXT_RE_STATUS_NO_RESOURCES)
		return -ENOMEM;

	dev_err_ratelimited(&dev->en->pdev->dev, BNXT_RE_LOG "command %s failed with status %u\n",
			    cmd->name, reply->status);
	return reply->status == BNXT_RE_STATUS_BAD_PARAMETER ? -EINVAL : -EIO;
}

/* Sends the @size bytes at @req. @result is optional, and receives the reply. */
int bnxt_re_cmd_run(struct bnxt_re_dev *dev, enum bnxt_re_op op, void *req,
		    size_t size, struct bnxt_re_event *result, enum hca_cmd_mode mode)
{
	struct bnxt_re_event reply;
	struct hca_cmd cmd = {
		.request = req,
		.request_size = size,
		.reply = result ?: &reply,
		.mode = mode,
	};

	return bnxt_re_cmd_exec(dev, op, &cmd);
}

/* Waits for the commands in flight, and returns false if the firmware is silent. */
bool bnxt_re_cmdq_drain(struct bnxt_re_dev *dev)
{
	struct bnxt_re_cmd_hdr req = {};
	int err;

	if (!hca_cmdslots_drain(&dev->cmdq.slots))
		return false;
	if (!hca_cmdslots_overdue(&dev->cmdq.slots))
		return true;

	/* Those whose callers have left are answered before one more is, or are lost. */
	err = bnxt_re_cmd_run(dev, BNXT_RE_OP_QUERY_VERSION, &req, sizeof(req), NULL,
			      HCA_CMD_TEARDOWN);
	return !err || hca_cmd_refused(err);
}

/* Sends a command whose answer comes by DMA. */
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

/* On failure as on success, the caller ends with bnxt_re_cmdq_free(). */
int bnxt_re_cmdq_alloc(struct bnxt_re_dev *dev)
{
	struct bnxt_re_cmdq *cmdq = &dev->cmdq;
	int err;

	hca_ring_init(&cmdq->ring, BNXT_RE_CMDQ_DEPTH);
	bnxt_re_evq_init(dev, &cmdq->replies, bnxt_re_cmdq_event);
	/* A completion handler may poll for a reply under its own ring's lock. */
	lockdep_set_subclass(&cmdq->replies.lock, SINGLE_DEPTH_NESTING);

	/* The firmware names its timeout later. */
	err = hca_cmdslots_init(&cmdq->slots, dev->function, &bnxt_re_cmd_ops, 0);
	if (err)
		return err;
	return hca_buf_alloc(dev->function, &cmdq->buf, BNXT_RE_CMDQ_DEPTH * BNXT_RE_SLOT);
}

/* Firmware that has left a command unanswered may yet read it from the ring. */
void bnxt_re_cmdq_free(struct bnxt_re_dev *dev)
{
	struct bnxt_re_cmdq *cmdq = &dev->cmdq;
	hca_hold_t hold = dev->fw_hold;

	if (hca_cmdslots_overdue(&cmdq->slots))
		hold |= HCA_HELD;
	hca_cmdslots_exit(&cmdq->slots);
	hca_buf_free(dev->function, &cmdq->buf, hold);
}

int bnxt_re_cmdq_open(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_evq *replies = &dev->cmdq.replies;
	struct bnxt_re_cmdq_setup setup = {
		.addr = cpu_to_le64(dev->cmdq.buf.dma),
		.geometry = le16_encode_bits(BNXT_RE_CMDQ_DEPTH, BNXT_RE_CMDQ_SLOTS),
	};
	int err;

	snprintf(replies->name, sizeof(replies->name), "bnxt_re-creq@pci:%s",
		 pci_name(dev->en->pdev));
	err = bnxt_re_evq_open(dev, replies, 0, BNXT_RE_REPLY_ENTRIES);
	if (err)
		return err;

	setup.reply_ring = cpu_to_le16(replies->id);
	__iowrite32_copy(dev->regs + BNXT_RE_REG_CMDQ_SETUP, &setup,
			 sizeof(setup) / sizeof(u32));
	return 0;
}

void bnxt_re_cmdq_close(struct ib_device *ibdev)
{
	bnxt_re_evq_close(&to_bnxt_re_dev(ibdev)->cmdq.replies);
}
