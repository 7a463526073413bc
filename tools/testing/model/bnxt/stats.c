// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Statistics: by command, and in a block of host memory. A message counts as one packet. */
#include "bnxt.h"

#define ETHERNET_ID	0x100	/* and above; their blocks stay zero */
#define UPDATE_MS	20

struct stats_block {
	u64 address;
	u64 start[STATS_WORDS];
};

struct obj_kind stats_blocks = { .name = "stats" };
u64 error_counts[ERRORS_WORDS];

static void read_totals(u64 *words)
{
	words[STATS_RX_PACKETS] = rdma_rx.total_messages;
	words[STATS_RX_DISCARDS] = rdma_rx.dropped;
	words[STATS_RX_BYTES] = rdma_rx.total_bytes;
	words[STATS_TX_PACKETS] = rdma_tx.total_messages;
	words[STATS_TX_BYTES] = rdma_tx.total_bytes;
}

static void update_blocks(struct timer *timer)
{
	struct stats_block *block = NULL;

	if (fault_dead() || !function_started())
		return;
	while ((block = obj_next(&stats_blocks, block))) {
		u64 words[STATS_WORDS] = {};

		read_totals(words);
		for (size_t i = 0; i < STATS_WORDS; i++)
			words[i] -= block->start[i];
		dma_write(block->address, words, sizeof(words), "statistics");
	}
}

static struct timer update = { .fn = update_blocks };

void stats_changed(void)
{
	if (!update.pending)
		timer_start(&update, UPDATE_MS);
}

void stats_clear(void)
{
	obj_clear(&stats_blocks, NULL);
	memset(error_counts, 0, sizeof(error_counts));
}

int stats_new(const void *request, u8 *answer)
{
	const struct hwrm_new_stats *req = request;
	struct stats_block *block;
	u32 id = ETHERNET_ID;

	if (!expect(req->length >= sizeof(block->start), "statistics of %u bytes", req->length) ||
	    !dma_check(req->address, req->length, true, "statistics"))
		return HWRM_INVALID;
	if (req->purpose & STATS_FOR_ROCE) {
		id = obj_unused_id(&stats_blocks, 1);
		block = obj_new(&stats_blocks, id, sizeof(*block));
		block->address = req->address;
		read_totals(block->start);
	}
	memcpy(answer + sizeof(struct hwrm_answer), &id, sizeof(id));
	return HWRM_OK;
}

int stats_free(const void *request, u8 *answer)
{
	u32 id = get_le(request + sizeof(struct hwrm_request), sizeof(id));
	struct stats_block *block;

	if (id == ETHERNET_ID)
		return HWRM_OK;
	block = obj_use(&stats_blocks, id, "freeing");
	if (!block)
		return HWRM_INVALID;
	obj_free(block);
	return HWRM_OK;
}

int stats_show_errors(const void *command, struct cmd_reply *reply)
{
	return cmdq_report(command, error_counts, sizeof(error_counts));
}

static struct traffic_counts count(const struct rdma_traffic *way, const struct rdma_traffic *back)
{
	const u64 *n = way->messages;

	return (struct traffic_counts){
		.atomics = n[RDMA_CMP_SWAP] + n[RDMA_FETCH_ADD],
		.reads = n[RDMA_READ],
		.read_replies = back->messages[RDMA_READ],
		.writes = n[RDMA_WRITE] + n[RDMA_WRITE_IMM],
		.sends = n[RDMA_SEND] + n[RDMA_SEND_IMM] + n[RDMA_SEND_INV],
		.packets = way->total_messages,
		.bytes = way->total_bytes,
	};
}

int stats_show_traffic(const void *command, struct cmd_reply *reply)
{
	struct traffic_report report = {
		.tx = count(&rdma_tx, &rdma_rx),
		.rx = count(&rdma_rx, &rdma_tx),
		.rx_good_packets = rdma_rx.total_messages,
		.rx_good_bytes = rdma_rx.total_bytes,
		.rx_no_buffer = rdma_rx.dropped,
	};

	if (!expect(chip->generation != P4, "traffic counters were not offered"))
		return CMD_UNKNOWN;
	return cmdq_report(command, &report, sizeof(report));
}
