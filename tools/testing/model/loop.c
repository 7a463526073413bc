// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The event loop: descriptors and timers, on one thread. */
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "core.h"

#define MAX_WATCHES	16

static struct watch *watches[MAX_WATCHES];
static struct timer *timers;	/* soonest first */

u64 now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000ULL + now.tv_nsec / 1000;
}

void timer_cancel(struct timer *timer)
{
	struct timer **link = &timers;

	if (!timer->pending)
		return;
	while (*link != timer)
		link = &(*link)->next;
	*link = timer->next;
	timer->pending = false;
}

void timer_start(struct timer *timer, unsigned int ms)
{
	struct timer **link = &timers;

	timer_cancel(timer);
	timer->due = ms ? now_us() + ms * 1000ULL : 0;
	while (*link && (*link)->due <= timer->due)
		link = &(*link)->next;
	timer->next = *link;
	timer->pending = true;
	*link = timer;
}

void timers_run(void)
{
	while (timers && (!timers->due || timers->due <= now_us())) {
		struct timer *timer = timers;

		timer_cancel(timer);
		timer->fn(timer);
	}
}

static int ms_to_next_timer(void)
{
	u64 now = now_us();

	if (!timers)
		return -1;
	return timers->due > now ? div_round_up(timers->due - now, 1000) : 0;
}

static struct watch **watch_slot(const struct watch *watch)
{
	for (int i = 0; i < MAX_WATCHES; i++)
		if (watches[i] == watch)
			return &watches[i];
	die("more than %d connections", MAX_WATCHES);
}

void watch_add(struct watch *watch)
{
	if (watch->fd < 0)
		die("cannot accept a connection: %m");
	*watch_slot(NULL) = watch;
}

void watch_close(struct watch *watch)
{
	*watch_slot(watch) = NULL;
	close(watch->fd);
	watch->fd = -1;
}

void loop_run(void)
{
	struct pollfd fds[MAX_WATCHES];

	for (;;) {
		timers_run();
		fflush(NULL);
		for (int i = 0; i < MAX_WATCHES; i++) {
			const struct watch *watch = watches[i];

			fds[i].fd = watch ? watch->fd : -1;
			fds[i].events = POLLIN | (watch && watch->want_write ? POLLOUT : 0);
		}
		if (poll(fds, MAX_WATCHES, ms_to_next_timer()) < 0) {
			if (errno == EINTR)
				continue;
			die("poll: %m");
		}
		for (int i = 0; i < MAX_WATCHES; i++)
			if (fds[i].revents && watches[i] && watches[i]->fd == fds[i].fd)
				watches[i]->ready(watches[i]);
	}
}

static int unix_socket(const char *path, struct sockaddr_un *addr)
{
	int fd = socket(AF_UNIX, SOCK_STREAM, 0);

	if (fd < 0)
		die("socket: %m");
	if (strlen(path) >= sizeof(addr->sun_path))
		die("%s: too long for a socket; use a shorter directory", path);
	*addr = (struct sockaddr_un){ .sun_family = AF_UNIX };
	memcpy(addr->sun_path, path, strlen(path));
	return fd;
}

int unix_listen(const char *path)
{
	struct sockaddr_un addr;
	int fd = unix_socket(path, &addr);

	if (bind(fd, (struct sockaddr *)&addr, sizeof(addr)) || listen(fd, 4))
		die("cannot listen on %s: %m", path);
	return fd;
}

int unix_connect(const char *path)
{
	struct sockaddr_un addr;
	int fd = unix_socket(path, &addr);

	if (connect(fd, (struct sockaddr *)&addr, sizeof(addr)))
		die("cannot connect to %s: %m", path);
	return fd;
}
