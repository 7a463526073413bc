// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Live objects: the adapters' tables, and the account that finds leaks. */
#include "core.h"

#define BUCKETS	1024

struct obj {
	struct obj *next;
	struct obj_kind *kind;
	u32 id;
	max_align_t body[];
};

struct obj_kind *obj_kinds;

static struct obj **link_to(struct obj_kind *kind, u32 id)
{
	struct obj **link;

	if (!kind->buckets) {
		kind->buckets = zalloc(BUCKETS * sizeof(*kind->buckets));
		kind->next = obj_kinds;
		obj_kinds = kind;
	}
	link = &kind->buckets[id % BUCKETS];
	while (*link && (*link)->id != id)
		link = &(*link)->next;
	return link;
}

void *obj_new(struct obj_kind *kind, u32 id, size_t size)
{
	struct obj **link = link_to(kind, id);

	if (!expect(!*link, "%s %u is created while it is live", kind->name, id))
		return NULL;
	*link = zalloc(sizeof(**link) + size);
	(*link)->kind = kind;
	(*link)->id = id;
	kind->count++;
	obj_begin_life(kind, id);
	return (*link)->body;
}

void *obj_find(struct obj_kind *kind, u32 id)
{
	struct obj *obj = *link_to(kind, id);

	return obj ? obj->body : NULL;
}

void *obj_use(struct obj_kind *kind, u32 id, const char *user)
{
	void *object = obj_find(kind, id);

	if (!object && !excuses_dead_object(kind, id))
		violation("%s names %s %u, which is not live", user, kind->name, id);
	return object;
}

u32 obj_id(const void *object)
{
	return container_of(object, struct obj, body)->id;
}

struct obj_ref obj_ref_of(const void *object)
{
	const struct obj *obj = container_of(object, struct obj, body);

	return (struct obj_ref){ obj->kind, obj->id };
}

void obj_free(void *object)
{
	struct obj *obj = container_of(object, struct obj, body);

	*link_to(obj->kind, obj->id) = obj->next;
	obj->kind->count--;
	trace_forget(obj->kind, obj->id);
	free(obj);
}

u32 obj_unused_id(struct obj_kind *kind, u32 first)
{
	while (obj_find(kind, first))
		first++;
	return first;
}

void *obj_next(struct obj_kind *kind, void *object)
{
	unsigned int bucket = 0;

	if (object) {
		struct obj *obj = container_of(object, struct obj, body);

		if (obj->next)
			return obj->next->body;
		bucket = obj->id % BUCKETS + 1;
	}
	for (; kind->count && bucket < BUCKETS; bucket++)
		if (kind->buckets[bucket])
			return kind->buckets[bucket]->body;
	return NULL;
}

void obj_clear(struct obj_kind *kind, void (*release)(void *object))
{
	void *next;

	for (void *object = obj_next(kind, NULL); object; object = next) {
		next = obj_next(kind, object);
		if (release)
			release(object);
		obj_free(object);
	}
}

void obj_expect_none(struct obj_kind *kind, const char *when)
{
	unsigned int leaks = 0;
	u32 example = 0;

	for (void *object = obj_next(kind, NULL); object; object = obj_next(kind, object)) {
		if (obj_excused(object))
			continue;
		example = obj_id(object);
		leaks++;
	}
	expect(!leaks, "leak %s: %u of kind %s, such as id %u", when, leaks, kind->name, example);
}

void objects_expect_none(const char *when)
{
	for (struct obj_kind *kind = obj_kinds; kind; kind = kind->next)
		obj_expect_none(kind, when);
}

void objects_list(void)
{
	for (const struct obj_kind *kind = obj_kinds; kind; kind = kind->next)
		if (kind->count)
			answer("%s %u", kind->name, kind->count);
}
