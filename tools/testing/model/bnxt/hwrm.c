// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The HWRM channel. Requests that only tune Ethernet succeed with an empty answer. */
#include "bnxt.h"

static int refuse(const void *request, u8 *answer)
{
	return HWRM_UNSUPPORTED;
}

static const struct hwrm_command {
	enum hwrm_op op;
	hwrm_handler *run;
	u16 answer_size;
} commands[] = {
	{ HWRM_VERSION, eth_version, 176 },
	{ HWRM_INTERFACE_CHANGE, eth_interface_change, 16 },
	{ HWRM_CONFIGURE_VF, reserve_for_vf, 16 },
	{ HWRM_RESET_FUNCTION, eth_reset, 16 },
	{ HWRM_CAPABILITIES, eth_capabilities, 144 },
	{ HWRM_CONFIGURATION, eth_configuration, 176 },
	{ HWRM_CONFIGURE_PF, reserve_for_pf, 16 },
	{ HWRM_DRIVER_LEAVES, eth_driver_leaves, 16 },
	{ HWRM_DRIVER_ARRIVES, eth_driver_arrives, 16 },
	{ HWRM_LINK_STATE, eth_link_state, 112 },
	{ HWRM_LINK_SPEEDS, eth_link_speeds, 48 },
	{ HWRM_PORT_QUEUES, dcb_show_queues, 168 },
	{ HWRM_NEW_VNIC, eth_new_id, 16 },
	{ HWRM_CONFIGURE_VNIC, ring_steer, 16 },
	{ HWRM_NEW_RING, ring_new, 16 },
	{ HWRM_FREE_RING, ring_free, 16 },
	{ HWRM_COALESCING_LIMITS, refuse, 16 },
	{ HWRM_NEW_RING_GROUP, ring_new_group, 16 },
	{ HWRM_NEW_RSS_CONTEXT, eth_new_id, 16 },
	{ HWRM_NEW_FILTER, filter_new, 24 },
	{ HWRM_FREE_FILTER, filter_free, 16 },
	{ HWRM_NEW_STATS, stats_new, 16 },
	{ HWRM_FREE_STATS, stats_free, 16 },
	{ HWRM_RESOURCE_LIMITS, reserve_show_limits, 88 },
	{ HWRM_BACKING_STORE, refuse, 16 },
	{ HWRM_PACING, fifo_describe, 64 },
	{ HWRM_NEW_LAG, lag_new_group, 16 },
	{ HWRM_CHANGE_LAG, lag_change_group, 16 },
	{ HWRM_FREE_LAG, lag_free_group, 16 },
	{ HWRM_SHOW_LAG, lag_show_group, 16 },
};

static void serve(const struct hwrm_request *req, struct hwrm_answer *answer)
{
	bool periodic = req->op == HWRM_PORT_STATS || req->op == HWRM_MORE_PORT_STATS;
	const struct hwrm_command *command = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (commands[i].op == req->op)
			command = &commands[i];

	if (req->op == HWRM_PORT_STATS)
		++*counter("port_polls");

	answer->op = req->op;
	answer->sequence = req->sequence;
	answer->length = command ? command->answer_size : 16;
	if (!periodic && settings.hwrm_fail && !--settings.hwrm_fail)
		answer->status = HWRM_FAILED;
	else if (settings.hwrm_refuse && req->op == settings.hwrm_refuse)
		answer->status = HWRM_FAILED;
	else if (eth_was_wiped() && (req->op == HWRM_FREE_RING || req->op == HWRM_FREE_STATS))
		answer->status = HWRM_INVALID;
	else if (sniffer_owns(req))
		answer->status = sniffer_serve(req, (u8 *)answer);
	else if (dcb_owns(req))
		answer->status = dcb_serve(req, (u8 *)answer);
	else if (command)
		answer->status = command->run(req, (u8 *)answer);
	debug("HWRM %#x: status %#x", req->op, answer->status);
}

static bool fetch(const struct hwrm_pointer *pointer, struct hwrm_request *req)
{
	if (pointer->magic != HWRM_POINTER_MAGIC) {
		memcpy(req, pointer, HWRM_WINDOW);
		return true;
	}
	if (!expect(pointer->length >= sizeof(struct hwrm_request) &&
		    pointer->length <= HWRM_MAX_REQUEST,
		    "HWRM request %#x has %u bytes", pointer->op, pointer->length) ||
	    !dma_read(pointer->address, req, pointer->length, "HWRM request"))
		return false;
	/* bnxt_en frees a request as soon as it learns of a crash, even one that it has rung. */
	if (req->op != pointer->op) {
		expect(eth_firmware_is_down(), "HWRM request %#x was announced as %#x",
		       req->op, pointer->op);
		return false;
	}
	record_hwrm(req, pointer->length);
	return true;
}

void hwrm_run(const void *window)
{
	union {
		struct hwrm_request head;
		u8 bytes[HWRM_MAX_REQUEST];
	} req = {};
	union {
		struct hwrm_answer head;
		u8 bytes[HWRM_MAX_ANSWER];
	} out = {};
	struct ring_entry done = { .type = ENTRY_HWRM_DONE };
	size_t size;

	/* bnxt_en rings first, and then notices that it has disabled the function. */
	if (!pci_bus_master() || !fetch(window, &req.head))
		return;

	++*counter("hwrm_commands");
	serve(&req.head, &out.head);
	size = out.head.length;
	out.bytes[size - 1] = 1;
	dma_publish(req.head.answer_address, &out, size, size - sizeof(u32), "HWRM answer");
	done.detail = req.head.sequence;
	if (req.head.done_ring != HWRM_NO_RING)
		ring_post(req.head.done_ring, done);
}
