// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Statistics: by command, and in a block of host memory. A message counts as one packet. */
#include "bnxt.h"

#define ETHERNET_ID	0x100	/* and above; their blocks stay zero */
#define UPDATE_MS	20

struct stats_block {
	u64 address;
	enum rdma_port port;
	u64 start[STATS_WORDS];
};

struct obj_kind stats_blocks = { .name = "stats" };
u64 error_counts[ERRORS_WORDS];

static unsigned int ethernet_blocks;

static void read_totals(enum rdma_port port, u64 *words)
{
	words[STATS_RX_PACKETS] = rdma_rx[port].total_messages;
	words[STATS_RX_DISCARDS] = rdma_rx[port].dropped;
	words[STATS_RX_BYTES] = rdma_rx[port].total_bytes;
	words[STATS_TX_PACKETS] = rdma_tx[port].total_messages;
	words[STATS_TX_BYTES] = rdma_tx[port].total_bytes;
}

static void update_blocks(struct timer *timer)
{
	struct stats_block *block = NULL;

	if (fault_dead() || !function_started())
		return;
	while ((block = obj_next(&stats_blocks, block))) {
		u64 words[STATS_WORDS] = {};

		read_totals(block->port, words);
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
	ethernet_blocks = 0;
	memset(error_counts, 0, sizeof(error_counts));
	memset(&rdma_retries, 0, sizeof(rdma_retries));
}

/* Function 0 asks for the block of the second port in the name of function 1. */
enum rdma_port stats_port_of(const struct hwrm_request *req)
{
	if (sibling_exists() && !own_port() && req->target == SECOND_FUNCTION_ID)
		return RDMA_SIBLINGS_PORT;
	return RDMA_OWN_PORT;
}

bool stats_counts_second_port(u32 id)
{
	const struct stats_block *block = obj_use(&stats_blocks, id, "the aggregation");

	return block && expect(block->port == RDMA_SIBLINGS_PORT,
			       "statistics block %u is not that of function 1", id);
}

int stats_new(const void *request, u8 *answer)
{
	const struct hwrm_new_stats *req = request;
	struct stats_block *block;
	u32 id = ETHERNET_ID;

	if (!expect(req->length >= sizeof(block->start), "statistics of %u bytes", req->length) ||
	    !dma_check(req->address, req->length, true, "statistics"))
		return HWRM_INVALID;
	if (!reserve_allows_stats(ethernet_blocks + stats_blocks.count))
		return HWRM_EXHAUSTED;
	if (req->purpose & STATS_FOR_ROCE) {
		id = obj_unused_id(&stats_blocks, 1);
		block = obj_new(&stats_blocks, id, sizeof(*block));
		block->address = req->address;
		block->port = stats_port_of(&req->head);
		read_totals(block->port, block->start);
	} else {
		ethernet_blocks++;
	}
	memcpy(answer + sizeof(struct hwrm_answer), &id, sizeof(id));
	return HWRM_OK;
}

int stats_free(const void *request, u8 *answer)
{
	u32 id = get_le(request + sizeof(struct hwrm_request), sizeof(id));
	struct stats_block *block;

	if (id == ETHERNET_ID) {
		ethernet_blocks -= !!ethernet_blocks;
		return HWRM_OK;
	}
	block = obj_use(&stats_blocks, id, "freeing");
	if (!block || !expect(block->port == stats_port_of(request),
			      "freeing statistics block %u for the wrong function", id))
		return HWRM_INVALID;
	obj_free(block);
	return HWRM_OK;
}

/* What the chip retransmits by itself is counted with the traffic, if the function has that. */
static bool counted_with_traffic(u64 retransmits)
{
	return retransmits && settings.traffic_counts && (!settings.vf || chip->generation == P7);
}

int stats_show_errors(const void *command, struct cmd_reply *reply)
{
	if (!counted_with_traffic(settings.requester_retransmits)) {
		error_counts[ERRORS_TIMEOUTS] = rdma_retries.timeouts;
		error_counts[ERRORS_SEQUENCE_NAKS] = rdma_retries.sequence_naks;
		error_counts[ERRORS_RNR_NAKS] = rdma_retries.rnr_naks;
		error_counts[ERRORS_MISSING_RESPONSES] = rdma_retries.missing_responses;
	}
	if (!counted_with_traffic(settings.responder_retransmits))
		error_counts[ERRORS_DUPLICATES] = rdma_retries.duplicates;
	error_counts[ERRORS_OUT_OF_SEQUENCE] = rdma_retries.out_of_sequence;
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

static struct traffic_report traffic_of(enum rdma_port port)
{
	return (struct traffic_report){
		.tx = count(&rdma_tx[port], &rdma_rx[port]),
		.rx = count(&rdma_rx[port], &rdma_tx[port]),
		.rx_good_packets = rdma_rx[port].total_messages,
		.rx_good_bytes = rdma_rx[port].total_bytes,
	};
}

/* Function 0 may ask about function 1, whose port it borrows. */
bool stats_asks_about_sibling(const void *command)
{
	const struct cmd_object *cmd = command;

	return cmd->head.flags & TRAFFIC_BY_FUNCTION && cmd->id == 1 && sibling_exists() &&
	       !own_port();
}

/* The retries of both ports count as the function's own. */
int stats_show_traffic(const void *command, struct cmd_reply *reply)
{
	const struct cmd_object *cmd = command;
	bool by_function = cmd->head.flags & TRAFFIC_BY_FUNCTION;
	bool of_sibling = stats_asks_about_sibling(cmd);
	struct traffic_report report = traffic_of(of_sibling ? RDMA_SIBLINGS_PORT : RDMA_OWN_PORT);

	if (!expect(settings.traffic_counts, "traffic counters were not offered"))
		return CMD_UNKNOWN;
	if (of_sibling)
		return cmdq_report(command, &report, sizeof(report));
	if (!expect(settings.vf || !by_function || cmd->id == settings.function,
		    "the traffic of function %#x", cmd->id))
		return CMD_INVALID;

	report.rx_no_buffer = rdma_retries.no_receive;
	report.rx_out_of_sequence = rdma_retries.out_of_sequence;
	if (counted_with_traffic(settings.requester_retransmits)) {
		report.timeouts = rdma_retries.timeouts;
		report.sequence_naks = rdma_retries.sequence_naks;
		report.rnr_naks = rdma_retries.rnr_naks;
		report.missing_responses = rdma_retries.missing_responses;
	}
	if (counted_with_traffic(settings.responder_retransmits))
		report.duplicates = rdma_retries.duplicates;
	return cmdq_report(command, &report, sizeof(report));
}
