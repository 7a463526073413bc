// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The trace recorder; trace.h describes the form. */
#include <stdarg.h>
#include <stdio.h>

#include "core.h"
#include "trace.h"

/* An id that has appeared in this section. */
struct alias {
	const struct obj_kind *kind;
	u32 id;
	unsigned int ordinal;
	bool live;
	struct alias *next;
};

static FILE *file;
static struct alias *aliases;	/* newest first */

/* The open record. */
static u8 *record;
static size_t record_size;
static FILE *fields;
static char *fields_text;
static size_t fields_size;

void trace_open(const char *path)
{
	file = fopen(path, "w");
	if (!file)
		die("cannot write %s: %m", path);
}

bool tracing(void)
{
	return file;
}

void trace_opcode(const char *stream, const char *name)
{
	if (file)
		fprintf(file, "opcode %s %s\n", stream, name);
}

void trace_mark(const char *name)
{
	while (aliases) {
		struct alias *alias = aliases;

		aliases = alias->next;
		free(alias);
	}
	if (file)
		fprintf(file, "mark %s\n", name);
}

void trace_begin(const char *stream, const char *name, const void *bytes, size_t len)
{
	if (!file)
		return;
	trace_end();
	/* With room for a field's 64 bits to overhang the end. */
	record = zalloc(len + sizeof(u64));
	if (len)
		memcpy(record, bytes, len);
	record_size = len;
	fields = open_memstream(&fields_text, &fields_size);
	fprintf(file, "%s %s ", stream, name);
}

void trace_end(void)
{
	if (!record)
		return;
	for (size_t i = 0; i < record_size; i++)
		fprintf(file, "%02x", record[i]);
	fclose(fields);
	fprintf(file, "%s%s\n", record_size ? "" : "-", fields_text);
	free(fields_text);
	free(record);
	record = NULL;
}

void trace_note(const char *field, const char *fmt, ...)
{
	va_list args;

	if (!record)
		return;
	fprintf(fields, " %s=", field);
	va_start(args, fmt);
	vfprintf(fields, fmt, args);
	va_end(args);
}

void trace_reused(void)
{
	trace_note("reused", "1");
}

static u64 lift(size_t offset, u64 mask)
{
	u64 word, rest;

	if (!record || offset >= record_size)
		return 0;
	word = get_le(record + offset, sizeof(word));
	rest = word & ~mask;
	memcpy(record + offset, &rest, sizeof(rest));
	return FIELD_GET(mask, word);
}

void trace_value(const char *field, size_t offset, u64 mask)
{
	trace_note(field, "%llu", lift(offset, mask));
}

void trace_address(const char *field, size_t offset, u64 mask)
{
	trace_note(field, "%s", lift(offset, mask) ? "set" : "0");
}

void trace_cookie(const char *field, size_t offset, u64 mask)
{
	lift(offset, mask);
	trace_note(field, "*");
}

static struct alias *find_alias(const struct obj_kind *kind, u32 id)
{
	struct alias *alias = aliases;

	while (alias && !(alias->live && alias->kind == kind && alias->id == id))
		alias = alias->next;
	return alias;
}

static struct alias *add_alias(const struct obj_kind *kind, u32 id)
{
	struct alias *alias = zalloc(sizeof(*alias)), *newest = aliases;

	while (newest && newest->kind != kind)
		newest = newest->next;
	*alias = (struct alias){ kind, id, newest ? newest->ordinal + 1 : 1, true, aliases };
	aliases = alias;
	return alias;
}

void trace_id(const char *field, size_t offset, u64 mask, const struct obj_kind *kind)
{
	u32 id = lift(offset, mask);

	if (record)
		trace_note(field, "%s#%u", kind->name,
			   (find_alias(kind, id) ?: add_alias(kind, id))->ordinal);
}

void trace_forget(const struct obj_kind *kind, u32 id)
{
	struct alias *alias = find_alias(kind, id);

	if (alias)
		alias->live = false;
}
