// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Assertions, waiting, and the guest's files and commands. */
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>

#include "test.h"

void fail_at(const char *file, int line, const char *fmt, ...)
{
	int err = errno;
	va_list args;

	printf("# %s:%d: ", file, line);
	va_start(args, fmt);
	vprintf(fmt, args);
	va_end(args);
	printf(" (errno: %s)\n", strerror(err));
	_exit(1);
}

void expect_at(const char *file, int line, const char *what, bool ok)
{
	if (!ok)
		fail_at(file, line, "expected %s", what);
}

void expect_eq_at(const char *file, int line, const char *what, int64_t got,
		  int64_t want)
{
	if (got != want)
		fail_at(file, line, "%s is %ld, not %ld", what, got, want);
}

void *must_at(const char *file, int line, const char *what, void *ptr)
{
	if (!ptr || ptr == MAP_FAILED)
		fail_at(file, line, "%s failed", what);
	return ptr;
}

const char *env(const char *name)
{
	const char *value = getenv(name);

	if (!value)
		fail("set %s in the environment", name);
	return value;
}

int64_t now_ms(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000 + t.tv_nsec / 1000000;
}

/* Sleeps, because the device model may need the CPU that the guest runs on. */
void wait_step(int64_t start, const char *what)
{
	int64_t waited = now_ms() - start;

	if (waited > PATIENCE_MS)
		fail("gave up waiting for %s", what);
	usleep(waited < 20 ? 200 : 5000);
}

bool readable(int fd, int ms)
{
	return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, ms) > 0;
}

void *map_pages(size_t len)
{
	return must(mmap(NULL, len, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

/* One fixed xorshift stream, so every run of a case sees the same bytes. */
void fill_random(void *buf, size_t len)
{
	static uint64_t x = 0x9e3779b97f4a7c15;

	for (size_t at = 0; at < len; at += sizeof(x)) {
		x ^= x << 13;
		x ^= x >> 7;
		x ^= x << 17;
		if (len - at < sizeof(x))
			memcpy(buf + at, &x, len - at);
		else
			memcpy(buf + at, &x, sizeof(x));
	}
}

bool all_bytes(const void *buf, size_t len, uint8_t value)
{
	return !len || (*(const uint8_t *)buf == value &&
			!memcmp(buf, buf + 1, len - 1));
}

/* Runs bash, so that the calling script can export functions to a case. */
void shell(const char *fmt, ...)
{
	char command[512];
	va_list args;
	int status;
	pid_t pid;

	va_start(args, fmt);
	vsnprintf(command, sizeof(command), fmt, args);
	va_end(args);

	pid = vfork();
	if (!pid) {
		execlp("bash", "bash", "-ec", command, NULL);
		_exit(127);
	}
	if (pid < 0 || waitpid(pid, &status, 0) != pid || status)
		fail("`%s` failed", command);
}

/* A request that prints nothing. Unlike a shell, this takes no time to start. */
void tell_model(const char *fmt, ...)
{
	int fd = atoi(env("MODEL_FD"));
	char answer[128] = "";
	va_list args;

	va_start(args, fmt);
	expect(vdprintf(fd, fmt, args) > 0);
	va_end(args);
	expect_eq(write(fd, "\n", 1), 1);

	for (size_t at = 0; at < sizeof(answer) - 1 && !strchr(answer, '\n'); at++)
		expect_eq(read(fd, answer + at, 1), 1);
	if (strcmp(answer, "ok\n"))
		fail("the model answered \"%s\" with: %s", fmt, answer);
}

/* Binds the calling thread, and the threads that it starts from now on. */
void run_on_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	expect_ok(sched_setaffinity(0, sizeof(set), &set));
}

/* The sum of the comma-separated numbers in a file that holds nothing else. */
uint64_t read_sum(const char *fmt, ...)
{
	char path[PATH_MAX];
	uint64_t n, sum = 0;
	va_list args;
	FILE *file;
	int next;

	va_start(args, fmt);
	vsnprintf(path, sizeof(path), fmt, args);
	va_end(args);

	file = fopen(path, "r");
	do {
		if (!file || fscanf(file, "%lu", &n) != 1)
			fail("no number in %s", path);
		sum += n;
		next = fgetc(file);
	} while (next == ',');
	if (next != '\n' || fgetc(file) != EOF)
		fail("more than numbers in %s", path);
	fclose(file);
	return sum;
}

/* Passes over events of other types. */
struct ibv_async_event await_async(enum ibv_event_type type)
{
	struct ibv_async_event event;

	for (;;) {
		if (!readable(ctx->async_fd, PATIENCE_MS))
			fail("no event \"%s\"", ibv_event_type_str(type));
		expect_ok(ibv_get_async_event(ctx, &event));
		ibv_ack_async_event(&event);
		if (event.event_type == type)
			return event;
		printf("# event \"%s\"\n", ibv_event_type_str(event.event_type));
	}
}
