// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The "event" requests. An id need not be live, nor in range. */
#include "erdma.h"

#define EVENT_UNKNOWN	0xff

static void fail_qp(u32 qpn)
{
	struct erdma_qp *qp = obj_find(&erdma_qps, qpn);

	if (qp)
		erdma_qp_stop(qp);
	erdma_async_event(EVENT_QP_FATAL, qpn);
}

static void fail_all_qps(void)
{
	for (struct erdma_qp *qp = obj_next(&erdma_qps, NULL); qp; qp = obj_next(&erdma_qps, qp)) {
		bool is_gsi = erdma_is_roce() && qp->rdma.qpn == ERDMA_GSI_QPN;

		if (!is_gsi && !qp->stopped)
			fail_qp(qp->rdma.qpn);
	}
}

static const char *report_bad_datagram(u32 qpn)
{
	const struct rdma_qp *qp = erdma_find_qp(qpn);

	if (!qp || qp->type != RDMA_QP_UD)
		return "that is no datagram QP";
	erdma_async_event(EVENT_QP_RECEIVE, qpn);
	return NULL;
}

const char *erdma_control(int argc, char **argv)
{
	const char *usage = "usage: event qps, qp|datagram|cq|unknown ID, completion UNUSED_ID";
	struct erdma_eq *eq = obj_next(&erdma_eqs, NULL);
	u32 id;

	if (strcmp(argv[0], "event"))
		return "unknown request";
	if (!erdma_running() || !pci_bus_master())
		return "the adapter is not running";
	if (argc == 2 && !strcmp(argv[1], "qps")) {
		fail_all_qps();
		return NULL;
	}
	if (argc != 3)
		return usage;

	id = strtoul(argv[2], NULL, 0);
	if (!strcmp(argv[1], "qp"))
		fail_qp(id);
	else if (!strcmp(argv[1], "datagram"))
		return report_bad_datagram(id);
	else if (!strcmp(argv[1], "cq"))
		erdma_async_event(EVENT_CQ_ERROR, id);
	else if (!strcmp(argv[1], "unknown"))
		erdma_async_event(EVENT_UNKNOWN, id);
	else if (!strcmp(argv[1], "completion") && eq && !obj_find(&erdma_cqs, id))
		erdma_completion_event(eq, id, 0);
	else
		return usage;
	return NULL;
}
