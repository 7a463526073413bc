// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The receive side of a QP, which checks all that an adapter would see on a wire. */
#include <netinet/ip.h>
#include <netinet/ip6.h>

#include "transport.h"

#define GID_SIZE	16
#define UDP_SIZE	8
/* Transport header, datagram header and CRC. */
#define UD_OVERHEAD	24
#define NEXT_HEADER_IB	0x1b

bool rdma_gid_is_ipv4(const u8 *gid)
{
	return all_zero(gid, 10) && gid[10] == 0xff && gid[11] == 0xff;
}

static bool is_peer(const struct rdma_qp *qp, const struct rdma_packet *request)
{
	const struct rdma_path *ours = &qp->path, *theirs = &request->path;

	if (qp->dest_qpn != request->src_qpn || memcmp(ours->sgid, theirs->dgid, GID_SIZE) ||
	    memcmp(ours->dgid, theirs->sgid, GID_SIZE))
		return false;
	if (qp->type == RDMA_QP_IWARP)
		return ours->sport == theirs->dport && ours->dport == theirs->sport;
	return ours->vlan == theirs->vlan && ours->roce_v1 == theirs->roce_v1 &&
	       !memcmp(ours->dmac, theirs->smac, sizeof(ours->dmac));
}

static bool has_mac(const u8 *mac)
{
	if (rdma_ops->has_mac)
		return rdma_ops->has_mac(mac);
	return !memcmp(mac, adapter_mac, sizeof(adapter_mac));
}

bool is_addressed_here(const struct rdma_packet *request)
{
	const struct rdma_path *path = &request->path;
	const struct rdma_qp *qp;

	if (request->type != RDMA_QP_IWARP)
		return has_mac(path->dmac);
	qp = rdma_ops->find_qp(request->dest_qpn);
	return !memcmp(path->sgid, path->dgid, GID_SIZE) || (qp && is_peer(qp, request));
}

/* What keeps the request from @qp's queues, as the name of a counter; or NULL. */
static const char *obstacle(const struct rdma_qp *qp, const struct rdma_packet *request)
{
	if (fault_dead() || !pci_bus_master())
		return "stopped";
	if (!qp || qp->type != request->type || !qp->can_receive)
		return "qpn";
	if (qp->type != RDMA_QP_IWARP) {
		if (!is_addressed_here(request))
			return "mac";
		if (!rdma_ops->has_gid(request->path.dgid, request->path.vlan))
			return "gid";
	}
	if (qp->type == RDMA_QP_UD)
		return qp->qkey == request->qkey ? NULL : "qkey";
	if (!is_peer(qp, request))
		return "peer";
	if (qp->type == RDMA_QP_IWARP)
		expect(qp->rq_psn == request->psn && qp->sq_psn == request->tcp_ack,
		       "qp %u took over its stream at %#x/%#x, and its peer at %#x/%#x", qp->qpn,
		       qp->sq_psn, qp->rq_psn, request->tcp_ack, request->psn);
	return qp->rq_psn == request->psn || request->is_duplicate ? NULL : "psn";
}

static void write_ipv4_header(u8 *out, const struct rdma_path *path, u32 length)
{
	struct iphdr ip = {
		.version = 4,
		.ihl = sizeof(ip) / 4,
		.tos = path->traffic_class,
		.tot_len = htobe16(sizeof(ip) + length),
		.frag_off = htobe16(IP_DF),
		.ttl = path->hop_limit,
		.protocol = IPPROTO_UDP,
		.saddr = get_le(path->sgid + 12, 4),
		.daddr = get_le(path->dgid + 12, 4),
	};
	u32 sum = 0;

	for (size_t i = 0; i < sizeof(ip); i += 2)
		sum += get_le((u8 *)&ip + i, 2);
	ip.check = ~(sum % 0xffff);
	memcpy(out + RDMA_GRH_SIZE - sizeof(ip), &ip, sizeof(ip));
}

void write_grh(u8 *out, const struct rdma_path *path, u32 length)
{
	struct ip6_hdr ip = {};

	if (!path->roce_v1 && rdma_gid_is_ipv4(path->dgid)) {
		write_ipv4_header(out, path, length);
		return;
	}
	ip.ip6_flow = htobe32(6 << 28 | path->traffic_class << 20 | path->flow_label);
	ip.ip6_plen = htobe16(length);
	ip.ip6_nxt = path->roce_v1 ? NEXT_HEADER_IB : IPPROTO_UDP;
	ip.ip6_hlim = path->hop_limit;
	memcpy(&ip.ip6_src, path->sgid, GID_SIZE);
	memcpy(&ip.ip6_dst, path->dgid, GID_SIZE);
	memcpy(out, &ip, sizeof(ip));
}

static u32 datagram_length(const struct rdma_packet *request)
{
	return div_round_up(request->size, 4) * 4 + UD_OVERHEAD +
	       (request->path.roce_v1 ? 0 : UDP_SIZE) + (request->op == RDMA_SEND_IMM ? 4 : 0);
}

static enum rdma_status scatter(struct rdma_qp *qp, const struct rdma_sgl *sgl,
				const struct rdma_packet *request)
{
	u64 length = request->size + (qp->type == RDMA_QP_UD ? RDMA_GRH_SIZE : 0);
	u8 *framed = NULL;
	bool ok;

	if (length > rdma_sgl_length(sgl))
		return RDMA_LOCAL_LENGTH;
	if (qp->type == RDMA_QP_UD) {
		framed = zalloc(length);
		write_grh(framed, &request->path, datagram_length(request));
		memcpy(framed + RDMA_GRH_SIZE, request->payload, request->size);
	}
	ok = sgl_copy(qp, sgl, framed ?: (u8 *)request->payload, length, true);
	free(framed);
	if (ok && request->op == RDMA_SEND_INV)
		ok = key_invalidate(qp, request->imm);
	return ok ? RDMA_OK : RDMA_LOCAL_PROTECTION;
}

/* Uses up a receive, and returns the status of its completion. */
static enum rdma_status deliver(struct rdma_qp *qp, const struct rdma_packet *request,
				struct rdma_packet *answer)
{
	struct rdma_sge target = { request->remote_addr, request->size, request->rkey };
	struct rdma_wc wc = {
		.op = request->op,
		.length = request->size,
		.imm = request->imm,
		.solicited = request->solicited,
		.src_qpn = request->src_qpn,
		.path = request->path,
	};
	struct rdma_recv recv = {};

	if (!rdma_ops->next_recv(qp, &recv)) {
		answer->kind = PACKET_RNR;
		return RDMA_OK;
	}
	if (request->op != RDMA_WRITE_IMM)
		wc.status = scatter(qp, &recv.sgl, request);
	else if (!sge_copy(qp, &target, (u8 *)request->payload, true))
		wc.status = RDMA_LOCAL_PROTECTION;
	rdma_ops->recv_done(qp, &recv, &wc);

	if (wc.status)
		answer->status = wc.status == RDMA_LOCAL_LENGTH ? RDMA_REMOTE_INVALID :
								  RDMA_REMOTE_OPERATION;
	return wc.status;
}

static unsigned int access_needed(enum rdma_op op)
{
	switch (op) {
	case RDMA_WRITE:
	case RDMA_WRITE_IMM:
		return RDMA_ACCESS_REMOTE_WRITE;
	case RDMA_READ:
	case RDMA_READ_INV:
		return RDMA_ACCESS_REMOTE_READ;
	case RDMA_CMP_SWAP:
	case RDMA_FETCH_ADD:
		return RDMA_ACCESS_REMOTE_ATOMIC;
	default:
		return 0;
	}
}

static enum rdma_status admit(struct rdma_qp *qp, const struct rdma_packet *request)
{
	struct rdma_sge target = { request->remote_addr, request->length, request->rkey };
	unsigned int access = access_needed(request->op);

	if (qp->type == RDMA_QP_RC && request->mtu != rdma_mtu(qp) &&
	    request->length > min(request->mtu, rdma_mtu(qp)))
		return RDMA_REMOTE_INVALID;
	if (access == RDMA_ACCESS_REMOTE_ATOMIC && target.addr % sizeof(u64))
		return RDMA_REMOTE_INVALID;
	if (access & ~qp->access) {
		qp->key_fault = RDMA_KEY_ACCESS;
		return RDMA_REMOTE_ACCESS;
	}
	return !access || sge_permits(qp, &target, access) ? RDMA_OK : RDMA_REMOTE_ACCESS;
}

/* A write, a read or an atomic: none of them needs a receive. */
static bool access_memory(struct rdma_qp *qp, const struct rdma_packet *request, u8 *fetched)
{
	struct rdma_sge target = { request->remote_addr, request->length, request->rkey };
	u64 value;

	if (request->op == RDMA_WRITE)
		return sge_copy(qp, &target, (u8 *)request->payload, true);
	if (!sge_copy(qp, &target, fetched, false))
		return false;
	if (access_needed(request->op) != RDMA_ACCESS_REMOTE_ATOMIC)
		return true;

	value = get_le(fetched, sizeof(value));
	if (request->op == RDMA_FETCH_ADD)
		value += request->swap_add;
	else if (value == request->compare)
		value = request->swap_add;
	return sge_copy(qp, &target, (u8 *)&value, true);
}

static void execute(struct rdma_qp *qp, const struct rdma_packet *request,
		    struct rdma_packet *answer)
{
	enum rdma_status reported = RDMA_OK;

	answer->kind = PACKET_ANSWER;
	answer->status = admit(qp, request);
	if (!answer->status) {
		if (!access_needed(request->op) || request->op == RDMA_WRITE_IMM)
			reported = deliver(qp, request, answer);
		else if (!access_memory(qp, request, answer->payload))
			answer->status = RDMA_REMOTE_OPERATION;
	}

	if (answer->status) {
		/* This frees the request if the QP has sent it to itself. */
		rdma_stop(qp, true);
		rdma_ops->failed(qp, reported ?: answer->status, reported);
	} else if (request->is_duplicate) {
		rdma_retries.duplicates++;
	} else if (answer->kind == PACKET_ANSWER) {
		if (qp->type == RDMA_QP_RC)
			qp->rq_psn = (qp->rq_psn + rdma_packets(qp, request->length)) &
				     RDMA_PSN_MASK;
		traffic_add(&rdma_rx[request->responder_port], request->op, request->size);
		rdma_tx[request->responder_port].total_bytes += answer->size;
	}
}

static struct rdma_packet *answer_new(const struct rdma_packet *request, size_t size)
{
	struct rdma_packet *answer = packet_new(size);

	answer->kind = PACKET_IGNORED;
	answer->serial = request->serial;
	answer->requester_port = request->requester_port;
	answer->dest_qpn = request->src_qpn;
	return answer;
}

struct rdma_packet *respond_lost(const struct rdma_packet *request)
{
	++*counter("ignored.link");
	return request->type == RDMA_QP_UD ? NULL : answer_new(request, 0);
}

struct rdma_packet *respond(const struct rdma_packet *request)
{
	struct rdma_packet *answer = answer_new(request, request->length - request->size);
	struct rdma_qp *qp = rdma_ops->find_qp(request->dest_qpn);
	bool datagram = request->type == RDMA_QP_UD;
	const char *why = obstacle(qp, request);

	if (why) {
		debug("qp %u to qp %u is ignored: %s", request->src_qpn, request->dest_qpn, why);
		++*counter("ignored.%s", why);
	} else {
		mirror_request(request);
		execute(qp, request, answer);
	}

	if (answer->kind != PACKET_ANSWER || answer->status) {
		/* A connection's request that finds no receive is sent again, which is no error. */
		if (answer->kind == PACKET_RNR && !datagram)
			rdma_retries.no_receive++;
		else
			rdma_rx[request->responder_port].dropped++;
		answer->size = 0;
	}
	if (!datagram)
		return answer;
	free(answer);
	return NULL;
}
