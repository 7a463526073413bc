// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Messages, counters and options. */
#include <stdarg.h>
#include <stdio.h>

#include "core.h"
#include "garble.h"

/* A driver that breaks a rule in a loop must not fill the disk. */
#define MAX_VIOLATIONS_SHOWN	100

struct named {
	char *name;
	u64 *value;
	u64 storage;
	struct named *next;
};

static struct named *counters, *options, *presets;
static u64 *violations, *doorbells, *doorbells_by_kind[DOORBELL_OTHER];
static u64 verbose;

static void say(const char *prefix, const char *fmt, va_list args)
{
	char text[512];

	vsnprintf(text, sizeof(text), fmt, args);
	fprintf(stderr, "%s: %s\n", prefix, text);
}

void die(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	say("hca-model", fmt, args);
	va_end(args);
	exit(2);
}

void debug(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	if (verbose)
		say("model", fmt, args);
	va_end(args);
}

static void report(const char *fmt, va_list args)
{
	if (!garble_excuses() && ++*violations <= MAX_VIOLATIONS_SHOWN)
		say("VIOLATION", fmt, args);
}

void violation(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	report(fmt, args);
	va_end(args);
}

bool expect(bool ok, const char *fmt, ...)
{
	va_list args;

	if (ok)
		return true;
	va_start(args, fmt);
	report(fmt, args);
	va_end(args);
	return false;
}

void *zalloc(size_t size)
{
	void *p = calloc(1, max(size, 1));

	if (!p)
		die("out of memory");
	return p;
}

static struct named *find(struct named *list, const char *name)
{
	while (list && strcmp(list->name, name))
		list = list->next;
	return list;
}

static struct named *find_or_add(struct named **list, const char *name)
{
	while (*list && strcmp((*list)->name, name))
		list = &(*list)->next;
	if (!*list) {
		*list = zalloc(sizeof(**list));
		(*list)->name = strdup(name);
		(*list)->value = &(*list)->storage;
	}
	return *list;
}

u64 *counter(const char *fmt, ...)
{
	char name[64];
	va_list args;

	va_start(args, fmt);
	vsnprintf(name, sizeof(name), fmt, args);
	va_end(args);
	return find_or_add(&counters, name)->value;
}

void counter_at(u64 *value, const char *fmt, ...)
{
	char name[64];
	va_list args;

	va_start(args, fmt);
	vsnprintf(name, sizeof(name), fmt, args);
	va_end(args);
	find_or_add(&counters, name)->value = value;
}

void count_doorbell(enum doorbell_kind kind)
{
	++*doorbells;
	if (kind != DOORBELL_OTHER)
		++*doorbells_by_kind[kind];
}

void counters_list(void)
{
	for (const struct named *c = counters; c; c = c->next)
		answer("%s %llu", c->name, *c->value);
}

void option_preset(const char *name, u64 value)
{
	find_or_add(&presets, name)->storage = value;
}

void option(const char *name, u64 *value)
{
	const struct named *preset = find(presets, name);

	find_or_add(&options, name)->value = value;
	if (preset)
		*value = preset->storage;
}

void options_check(void)
{
	for (const struct named *p = presets; p; p = p->next) {
		if (find(options, p->name))
			continue;
		for (const struct named *o = options; o; o = o->next)
			fprintf(stderr, "%s=%llu\n", o->name, *o->value);
		die("--set %s: %s has only the options above", p->name, adapter->name);
	}
}

bool option_set(const char *name, u64 value)
{
	const struct named *o = find(options, name);

	if (o)
		*o->value = value;
	return o;
}

bool value_get(const char *name, u64 *value)
{
	const struct named *n = find(counters, name) ?: find(options, name);

	if (n)
		*value = *n->value;
	return n;
}

void state_init(void)
{
	static const char *const kinds[] = { "sq", "rq", "srq", "cq" };

	violations = counter("violations");
	doorbells = counter("doorbells");
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		doorbells_by_kind[i] = counter("doorbells.%s", kinds[i]);
	option("verbose", &verbose);
}
