// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Sends a mebibyte through the kernel's SMC or RDS sockets and back, and compares it. */
#include <arpa/inet.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#define PIECE		32768
#define PIECES		32

static char sent[PIECE], got[PIECE];

static int must(int result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static struct sockaddr_in address(const char *text, int port)
{
	struct sockaddr_in addr = { .sin_family = AF_INET, .sin_port = htons(port) };

	if (!inet_aton(text, &addr.sin_addr))
		errx(2, "%s is not in the form of IPv4", text);
	return addr;
}

static int bound_socket(int family, int type, struct sockaddr_in addr)
{
	int fd = must(socket(family, type, 0), "socket");

	must(bind(fd, (struct sockaddr *)&addr, sizeof(addr)), "bind");
	return fd;
}

static void connect_to(int fd, struct sockaddr_in addr)
{
	must(connect(fd, (struct sockaddr *)&addr, sizeof(addr)), "connect");
}

static void put(int fd, const char *piece)
{
	if (must(send(fd, piece, PIECE, 0), "send") != PIECE)
		errx(1, "a send was cut short");
}

static void get(int fd)
{
	if (must(recv(fd, got, PIECE, MSG_WAITALL), "recv") != PIECE)
		errx(1, "a receive was cut short");
}

static void echo_one(int fd)
{
	get(fd);
	put(fd, got);
}

/* @far is the other end if this process has that too, or else -1. */
static void send_and_compare(int near, int far)
{
	for (int piece = 0; piece < PIECES; piece++) {
		for (int i = 0; i < PIECE; i++)
			sent[i] = random();
		put(near, sent);
		if (far >= 0)
			echo_one(far);
		memset(got, 0, PIECE);
		get(near);
		if (memcmp(got, sent, PIECE))
			errx(1, "piece %d has come back changed", piece);
	}
}

static void rds(const char *host, int port)
{
	int near = bound_socket(AF_RDS, SOCK_SEQPACKET, address(host, port));
	int far = bound_socket(AF_RDS, SOCK_SEQPACKET, address(host, port + 1));

	connect_to(near, address(host, port + 1));
	connect_to(far, address(host, port));
	send_and_compare(near, far);
}

static void smc_server(const char *host, int port)
{
	int listener = bound_socket(AF_SMC, SOCK_STREAM, address(host, port));
	int fd;

	must(listen(listener, 1), "listen");
	fd = must(accept(listener, NULL, NULL), "accept");
	for (int piece = 0; piece < PIECES; piece++)
		echo_one(fd);

	/* SMC can end the peer's last receive early if this side closes first. */
	must(recv(fd, got, 1, 0), "recv");
}

static void smc_client(const char *host, int port)
{
	int fd = must(socket(AF_SMC, SOCK_STREAM, 0), "socket");

	connect_to(fd, address(host, port));
	send_and_compare(fd, -1);
}

int main(int argc, char **argv)
{
	const char *role = argc == 4 ? argv[1] : "";

	if (!strcmp(role, "rds"))
		rds(argv[2], atoi(argv[3]));
	else if (!strcmp(role, "smc-server"))
		smc_server(argv[2], atoi(argv[3]));
	else if (!strcmp(role, "smc-client"))
		smc_client(argv[2], atoi(argv[3]));
	else
		errx(2, "usage: hca-echo rds|smc-server|smc-client ADDRESS PORT");
	return 0;
}
