// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * One end of a RoCE connection that is made by hand, over TCP. The client writes
 * to the server with one thing wrong. It must get the error that a wire would
 * give, and the server's memory must stay as it was.
 */
#include <err.h>
#include <netdb.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <infiniband/verbs.h>

#define LENGTH		8192
#define FILLING		0x5a
#define RIGHTS		(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE)

struct end {
	union ibv_gid gid;
	uint64_t address;
	uint32_t qpn;
	uint32_t psn;
	uint32_t key;
};

/* @flip is what the client gets wrong about the server. Else the network is at fault. */
static const struct flaw {
	const char *name;
	enum ibv_wc_status status;
	struct end flip;
} flaws[] = {
	{ "none", IBV_WC_SUCCESS, {} },
	{ "mac", IBV_WC_RETRY_EXC_ERR, {} },
	{ "vlan", IBV_WC_RETRY_EXC_ERR, {} },
	{ "gid", IBV_WC_RETRY_EXC_ERR, { .gid.raw[15] = 0x80 } },
	{ "qpn", IBV_WC_RETRY_EXC_ERR, { .qpn = 0x100 } },
	{ "psn", IBV_WC_RETRY_EXC_ERR, { .psn = 0x100 } },
	{ "mtu", IBV_WC_REM_INV_REQ_ERR, {} },
	{ "mtu-general", IBV_WC_GENERAL_ERR, {} },
	{ "key", IBV_WC_REM_ACCESS_ERR, { .key = 1 } },
	{}
};

static unsigned char buffer[LENGTH];

static void must(bool failed, const char *what)
{
	if (failed)
		err(1, "%s", what);
}

static int open_tcp(bool server, const struct addrinfo *address)
{
	int fd = socket(address->ai_family, SOCK_STREAM, 0);

	must(fd < 0, "socket");
	if (!server) {
		must(connect(fd, address->ai_addr, address->ai_addrlen), "connect");
		return fd;
	}
	must(bind(fd, address->ai_addr, address->ai_addrlen) || listen(fd, 1), "listen");
	fd = accept(fd, NULL, NULL);
	must(fd < 0, "accept");
	return fd;
}

/* Also waits for the other end to come as far. */
static struct end exchange(int fd, struct end end)
{
	must(send(fd, &end, sizeof(end), 0) != sizeof(end) ||
	     recv(fd, &end, sizeof(end), MSG_WAITALL) != sizeof(end), "the other end has gone");
	return end;
}

static struct ibv_qp *create_qp(const char *name)
{
	struct ibv_qp_init_attr attr = { .cap = { 4, 4, 1, 1, 0 }, .qp_type = IBV_QPT_RC };
	struct ibv_device **device = ibv_get_device_list(NULL);
	struct ibv_context *context;
	struct ibv_pd *pd;
	struct ibv_qp *qp;

	while (device && *device && strcmp(ibv_get_device_name(*device), name))
		device++;
	context = device && *device ? ibv_open_device(*device) : NULL;
	must(!context, name);
	pd = ibv_alloc_pd(context);
	attr.send_cq = ibv_create_cq(context, 16, NULL, NULL, 0);
	attr.recv_cq = attr.send_cq;
	qp = pd && attr.send_cq ? ibv_create_qp(pd, &attr) : NULL;
	must(!qp, "creating a QP");
	return qp;
}

/* Each end chooses the first sequence number that it will receive. */
static void start(struct ibv_qp *qp, int gid_index, const struct end *own, const struct end *peer)
{
	static const int masks[] = {
		[IBV_QPS_INIT] = IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
		[IBV_QPS_RTR] = IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
				IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
		[IBV_QPS_RTS] = IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
				IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC,
	};
	struct ibv_qp_attr attr = {
		.port_num = 1, .qp_access_flags = RIGHTS,
		.ah_attr = { .grh = { .dgid = peer->gid, .sgid_index = gid_index, .hop_limit = 64 },
			     .is_global = 1, .port_num = 1 },
		.dest_qp_num = peer->qpn, .rq_psn = own->psn, .sq_psn = peer->psn,
		.max_dest_rd_atomic = 1, .max_rd_atomic = 1, .timeout = 14, .retry_cnt = 7,
	};
	struct ibv_port_attr port;

	must(ibv_query_port(qp->context, 1, &port), "ibv_query_port");
	attr.path_mtu = port.active_mtu;
	for (attr.qp_state = IBV_QPS_INIT; attr.qp_state <= IBV_QPS_RTS; attr.qp_state++)
		must(ibv_modify_qp(qp, &attr, IBV_QP_STATE | masks[attr.qp_state]), "modify_qp");
}

static enum ibv_wc_status write_to(struct ibv_qp *qp, struct ibv_mr *mr, const struct end *peer)
{
	struct ibv_sge sge = { (uintptr_t)buffer, LENGTH, mr->lkey };
	struct ibv_send_wr *bad, wr = {
		.sg_list = &sge, .num_sge = 1, .opcode = IBV_WR_RDMA_WRITE,
		.send_flags = IBV_SEND_SIGNALED, .wr.rdma = { peer->address, peer->key },
	};
	struct ibv_wc wc;
	int polled;

	memset(buffer, FILLING, LENGTH);
	must(ibv_post_send(qp, &wr, &bad), "ibv_post_send");
	while (!(polled = ibv_poll_cq(qp->send_cq, 1, &wc)))
		usleep(50000);
	must(polled < 0, "ibv_poll_cq");
	return wc.status;
}

static void run(bool server, int fd, struct ibv_qp *qp, int gid_index, const struct flaw *flaw)
{
	struct ibv_mr *mr = ibv_reg_mr(qp->pd, buffer, LENGTH, RIGHTS);
	struct end peer, own = {
		.address = (uintptr_t)buffer, .qpn = qp->qp_num, .psn = 0xfffffd - server,
	};
	enum ibv_wc_status status;

	must(!mr || ibv_query_gid(qp->context, 1, gid_index, &own.gid), "a region and a GID");
	own.key = mr->rkey;
	peer = exchange(fd, own);
	for (size_t i = 0; !server && i < sizeof(peer); i++)
		((char *)&peer)[i] ^= ((const char *)&flaw->flip)[i];
	start(qp, gid_index, &own, &peer);
	exchange(fd, own);
	status = server ? flaw->status : write_to(qp, mr, &peer);
	exchange(fd, own);

	if (status != flaw->status)
		errx(1, "%s, not %s", ibv_wc_status_str(status), ibv_wc_status_str(flaw->status));
	for (size_t i = 0; server && i < LENGTH; i++)
		if (buffer[i] != (flaw->status ? 0 : FILLING))
			errx(1, "byte %zu of the server's memory is %#x", i, buffer[i]);
}

int main(int argc, char **argv)
{
	const struct addrinfo numeric = { .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV };
	bool server = argc == 7 && !strcmp(argv[1], "-s");
	const struct flaw *flaw = flaws;
	struct addrinfo *address;
	int fd;

	while (argc == 7 && flaw->name && strcmp(flaw->name, argv[6]))
		flaw++;
	if (argc != 7 || !flaw->name || (!server && strcmp(argv[1], "-c")) ||
	    getaddrinfo(argv[2], argv[3], &numeric, &address))
		errx(2, "usage: hca-flawed -s|-c ADDRESS PORT DEVICE GID-INDEX FLAW");
	fd = open_tcp(server, address);
	run(server, fd, create_qp(argv[4]), atoi(argv[5]), flaw);
	return 0;
}
