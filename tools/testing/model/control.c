// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The control socket: a line of request, then lines of answer and "ok" or "error TEXT". */
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core.h"
#include "garble.h"

#define MAX_WORDS	8

struct client {
	struct watch watch;
	char line[256];
	size_t length;
};

static FILE *answers;

void answer(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vfprintf(answers, fmt, args);
	va_end(args);
	fputc('\n', answers);
}

bool parse_number(const char *text, u64 *value)
{
	char *end;
	u64 number;

	errno = 0;
	number = strtoull(text, &end, 0);
	if (!isdigit(*text) || *end || errno)
		return false;
	*value = number;
	return true;
}

static const char *execute(int argc, char **argv)
{
	u64 value;

	if (argc == 2 && !strcmp(argv[0], "get")) {
		if (!value_get(argv[1], &value))
			return "no such counter or option";
		answer("%llu", value);
	} else if (argc == 3 && !strcmp(argv[0], "set")) {
		if (!parse_number(argv[2], &value))
			return "the value is not a number";
		if (!option_set(argv[1], value))
			return "no such option";
	} else if (argc == 1 && !strcmp(argv[0], "counters")) {
		counters_list();
	} else if (argc == 1 && !strcmp(argv[0], "objects")) {
		objects_list();
	} else if (argc == 2 && !strcmp(argv[0], "mark")) {
		trace_mark(argv[1]);
	} else if (argc == 1 && !strcmp(argv[0], "signal")) {
		return wire_signal();
	} else if (!strcmp(argv[0], "fault")) {
		return fault_control(argc, argv);
	} else if (!strcmp(argv[0], "peer")) {
		return peer_control(argc, argv);
	} else if (argc == 2 && !strcmp(argv[0], "mads")) {
		return peer_send_mads(argv[1]);
	} else if (!strcmp(argv[0], "garble")) {
		return garble_control(argc, argv);
	} else {
		return adapter->control ? adapter->control(argc, argv) : "unknown request";
	}
	return NULL;
}

static void serve(struct client *client)
{
	char *argv[MAX_WORDS], *rest = client->line, *word, *text;
	const char *error = "the request is too long";
	size_t size;
	int argc = 0;

	while (argc < MAX_WORDS && (word = strtok_r(rest, " \t\r", &rest)))
		argv[argc++] = word;
	if (!argc)
		return;

	/* Register writes are posted: those made before the request come first. */
	vfio_drain();
	answers = open_memstream(&text, &size);
	if (argc < MAX_WORDS && client->length < sizeof(client->line) - 1)
		error = execute(argc, argv);
	if (error)
		answer("error %s", error);
	else
		answer("ok");
	fclose(answers);
	timers_run();
	send(client->watch.fd, text, size, 0);
	free(text);
}

static void client_ready(struct watch *watch)
{
	struct client *client = container_of(watch, struct client, watch);
	char input[256];
	ssize_t count = read(watch->fd, input, sizeof(input));

	if (count <= 0) {
		watch_close(watch);
		free(client);
		return;
	}
	for (ssize_t i = 0; i < count; i++) {
		if (input[i] == '\n') {
			client->line[client->length] = '\0';
			serve(client);
			client->length = 0;
		} else if (client->length < sizeof(client->line) - 1) {
			client->line[client->length++] = input[i];
		}
	}
}

static void listener_ready(struct watch *listener)
{
	struct client *client = zalloc(sizeof(*client));

	client->watch.fd = accept(listener->fd, NULL, NULL);
	client->watch.ready = client_ready;
	watch_add(&client->watch);
}

void control_listen(const char *path)
{
	static struct watch listener = { .ready = listener_ready };

	listener.fd = unix_listen(path);
	watch_add(&listener);
}
