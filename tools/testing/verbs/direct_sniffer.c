// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* bnxt_re's raw Ethernet QPs. The group "no-sniffer" is for firmware that cannot mirror. */
#include <arpa/inet.h>
#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/udp.h>

#include "direct.h"

#define FRAME_AT	(2 * KIB)
#define ROCE_PORT	4791
#define SEND_ONLY	4
#define EXTENDED(name)	(IB_USER_VERBS_CMD_FLAG_EXTENDED | IB_USER_VERBS_EX_CMD_##name)

/* What carries the first message of direct_exchange(). */
struct frame {
	struct ether_header ether;
	struct iphdr ip;
	struct udphdr udp;
	uint8_t opcode, unused[3];
	uint32_t qpn, psn;
	uint8_t payload[100];
	uint32_t crc;
} __attribute__((__packed__));

struct watch {
	struct direct d;
	struct direct_qp sniffer, traffic;
	uint32_t flow;
};

static void watch_open(struct watch *w)
{
	*w = (struct watch){ .sniffer.raw = true };
	direct_open(&w->d);
	direct_start(&w->d, &w->traffic);
	direct_start(&w->d, &w->sniffer);
	direct_recv(&w->d, &w->sniffer, FRAME_AT, KIB);
}

static int create_flow(struct watch *w, enum ibv_flow_attr_type type)
{
	const struct ib_uverbs_create_flow req = {
		.qp_handle = w->sniffer.handle,
		.flow_attr = { .type = type, .port = 1 },
	};
	struct ib_uverbs_create_flow_resp resp;
	int err = direct_command(&w->d, EXTENDED(CREATE_FLOW), UDATA(&req, &resp),
				 NO_UDATA);

	if (!err)
		w->flow = resp.flow_handle;
	return err;
}

static void destroy_flow(struct watch *w)
{
	const struct ib_uverbs_destroy_flow req = { .flow_handle = w->flow };

	expect_ok(direct_command(&w->d, EXTENDED(DESTROY_FLOW), (struct udata){ &req, sizeof(req) },
				 NO_UDATA));
}

static void expect_mirrored(struct watch *w)
{
	const struct frame *frame = (void *)w->d.buf + FRAME_AT;

	direct_exchange(&w->d, &w->traffic, 1);
	expect_eq((uint16_t)direct_wc(&w->d, w->sniffer.cq, DIRECT_FRAME).length, sizeof(*frame));
	expect_eq(ntohs(frame->ether.ether_type), ETHERTYPE_IP);
	expect_eq(frame->ip.daddr, inet_addr(env("ADDR")));
	expect_eq(ntohs(frame->udp.dest), ROCE_PORT);
	expect_eq(frame->opcode, SEND_ONLY);
	expect_eq(ntohl(frame->qpn), w->traffic.qpn);
	expect(!memcmp(frame->payload, w->d.buf, sizeof(frame->payload)));
	direct_recv(&w->d, &w->sniffer, FRAME_AT, KIB);
}

static void expect_not_mirrored(struct watch *w)
{
	direct_exchange(&w->d, &w->traffic, 1);
	usleep(QUIET_MS * 1000);
	expect(!direct_has_wc(w->sniffer.cq));
}

/* The second flow is left for the end of the process. */
static void sees_roce(void)
{
	struct watch w;

	expect(limits.max_raw_ethy_qp > 0);
	watch_open(&w);
	expect_not_mirrored(&w);
	expect_eq(create_flow(&w, IBV_FLOW_ATTR_NORMAL), EOPNOTSUPP);
	expect_ok(create_flow(&w, IBV_FLOW_ATTR_SNIFFER));
	expect_eq(create_flow(&w, IBV_FLOW_ATTR_SNIFFER), EBUSY);
	expect_mirrored(&w);
	expect_mirrored(&w);
	destroy_flow(&w);
	expect_not_mirrored(&w);
	expect_ok(create_flow(&w, IBV_FLOW_ATTR_SNIFFER));
	expect_mirrored(&w);
}

static void takes_turns(void)
{
	struct watch first, second;

	watch_open(&first);
	watch_open(&second);
	expect_ok(create_flow(&first, IBV_FLOW_ATTR_SNIFFER));
	expect_eq(create_flow(&second, IBV_FLOW_ATTR_SNIFFER), EBUSY);
	destroy_flow(&first);
	expect_ok(direct_destroy_qp(&first.d, &first.sniffer));
	expect_ok(create_flow(&second, IBV_FLOW_ATTR_SNIFFER));
	expect_mirrored(&second);
}

/* The first two of a flow's three requests go by HWRM. */
static void survives_refusal(void)
{
	struct watch w;

	watch_open(&w);
	for (int nth = 1; nth <= 2; nth++) {
		shell("model set hwrm_fail %d", nth);
		expect(create_flow(&w, IBV_FLOW_ATTR_SNIFFER));
	}
	expect_ok(create_flow(&w, IBV_FLOW_ATTR_SNIFFER));
	expect_mirrored(&w);
}

/* The model wants the mirror off before its QP goes, and RoCE left with no VNIC. */
static void outlives_device(void)
{
	struct watch w;

	watch_open(&w);
	expect_ok(create_flow(&w, IBV_FLOW_ATTR_SNIFFER));
	shell("model firmware restart");
	expect(readable(w.d.raw.async_fd, 6 * PATIENCE_MS));
}

static void not_offered(void)
{
	struct watch w;

	watch_open(&w);
	expect_eq(create_flow(&w, IBV_FLOW_ATTR_SNIFFER), EOPNOTSUPP);
}

const struct test direct_sniffer_tests[] = {
	{ "sniffer.sees-roce", sees_roce, BNXT },
	{ "sniffer.takes-turns", takes_turns, BNXT },
	{ "sniffer.survives-refusal", survives_refusal, BNXT },
	{ "sniffer-reset.outlives-device", outlives_device, BNXT },
	{ "no-sniffer.refused", not_offered, BNXT },
	{}
};
