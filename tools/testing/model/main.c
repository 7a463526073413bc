// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The command line. */
#include <getopt.h>
#include <signal.h>
#include <stdio.h>

#include "core.h"

const struct adapter *adapter;
u8 adapter_mac[6];

static struct adapter *adapters;

void adapter_register(struct adapter *a)
{
	a->next = adapters;
	adapters = a;
}

static __noreturn void refuse_arguments(void)
{
	fputs("usage: hca-model --adapter NAME --socket PATH --control PATH --mac MAC\n"
	      "                 [--set KEY=VALUE]... [--trace FILE] [--wire PATH] [--sibling PATH]\n"
	      "adapters:", stderr);
	for (const struct adapter *a = adapters; a; a = a->next)
		fprintf(stderr, " %s", a->name);
	fputc('\n', stderr);
	exit(2);
}

static void choose_adapter(const char *name)
{
	for (adapter = adapters; adapter; adapter = adapter->next)
		if (!strcmp(adapter->name, name))
			return;
	fprintf(stderr, "hca-model: there is no adapter '%s'\n", name);
	refuse_arguments();
}

static void parse_mac(const char *text)
{
	u8 *m = adapter_mac;
	char extra;

	if (sscanf(text, "%2hhx:%2hhx:%2hhx:%2hhx:%2hhx:%2hhx%c",
		   m, m + 1, m + 2, m + 3, m + 4, m + 5, &extra) != 6)
		die("--mac %s: expected six bytes, as in 02:00:00:00:00:01", text);
}

static void parse_setting(char *text)
{
	char *equals = strchr(text, '=');
	u64 value;

	if (!equals || !parse_number(equals + 1, &value))
		die("--set %s: expected KEY=NUMBER", text);
	*equals = '\0';
	option_preset(text, value);
}

int main(int argc, char **argv)
{
	enum { ADAPTER, SOCKET, CONTROL, MAC, TRACE, WIRE, SIBLING, SET };
	static const struct option flags[] = {
		{ "adapter", required_argument, NULL, ADAPTER },
		{ "socket", required_argument, NULL, SOCKET },
		{ "control", required_argument, NULL, CONTROL },
		{ "mac", required_argument, NULL, MAC },
		{ "trace", required_argument, NULL, TRACE },
		{ "wire", required_argument, NULL, WIRE },
		{ "sibling", required_argument, NULL, SIBLING },
		{ "set", required_argument, NULL, SET },
		{}
	};
	const char *given[SET] = {};
	int flag;

	while ((flag = getopt_long(argc, argv, "", flags, NULL)) != -1) {
		if (flag == SET)
			parse_setting(optarg);
		else if (flag < SET)
			given[flag] = optarg;
		else
			refuse_arguments();
	}
	if (optind != argc || !given[ADAPTER] || !given[SOCKET] || !given[CONTROL] || !given[MAC])
		refuse_arguments();

	signal(SIGPIPE, SIG_IGN);
	choose_adapter(given[ADAPTER]);
	parse_mac(given[MAC]);
	state_init();
	fault_init();
	dma_init();
	peer_init();
	poison_init();
	if (given[TRACE])
		trace_open(given[TRACE]);
	if (given[SIBLING])
		sibling_open(given[SIBLING]);
	adapter->init();
	pci_init();
	vfio_init();
	options_check();

	if (given[WIRE])
		wire_open(given[WIRE]);
	control_listen(given[CONTROL]);
	vfio_listen(given[SOCKET]);
	loop_run();
}
