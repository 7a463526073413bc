// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * What a fault excuses. A driver cannot know what became of a command that
 * failed, was dropped or was overtaken, so the object of that command is
 * "struck". An id stays struck, live or not, until it is created anew.
 */
#include "core.h"

#define BUCKETS	1024

struct strike {
	struct obj_ref target;
	struct strike *next;
};

static struct strike *strikes[BUCKETS];
static unsigned int strike_count;

/* The command that firmware is running, if any. */
static struct {
	struct obj_ref subject;
	bool overtaken;
} running;

static struct strike **link_to(const struct obj_kind *kind, u32 id)
{
	struct strike **link = &strikes[id % BUCKETS];

	while (*link && ((*link)->target.kind != kind || (*link)->target.id != id))
		link = &(*link)->next;
	return link;
}

static void remove_strike(struct strike **link)
{
	struct strike *strike = *link;

	*link = strike->next;
	free(strike);
	strike_count--;
}

bool obj_struck(const struct obj_kind *kind, u32 id)
{
	return *link_to(kind, id);
}

void obj_strike(const struct obj_kind *kind, u32 id)
{
	struct strike **link = link_to(kind, id);

	if (!kind || *link)
		return;
	*link = zalloc(sizeof(**link));
	(*link)->target = (struct obj_ref){ kind, id };
	strike_count++;
}

void obj_begin_life(const struct obj_kind *kind, u32 id)
{
	struct strike **link = link_to(kind, id);

	if (running.overtaken)
		obj_strike(kind, id);
	else if (*link)
		remove_strike(link);
}

void excuses_forget(void)
{
	for (unsigned int i = 0; i < BUCKETS; i++)
		while (strikes[i])
			remove_strike(&strikes[i]);
}

void excuses_note_command(struct obj_ref subject, bool overtaken)
{
	running.subject = subject;
	running.overtaken = overtaken;
}

bool command_was_overtaken(void)
{
	return running.overtaken;
}

/* What an overtaken command names may have been live when it was sent. */
bool excuses_dead_object(const struct obj_kind *kind, u32 id)
{
	bool is_subject = running.subject.kind == kind && running.subject.id == id;

	return running.overtaken || (is_subject && obj_struck(kind, id));
}

/* Whether @object has a user that is excused, or with !@excused, one that is not. */
static bool has_user(const void *object, bool excused)
{
	struct obj_ref used = obj_ref_of(object);

	for (struct obj_kind *kind = obj_kinds; kind; kind = kind->next) {
		if (!kind->uses)
			continue;
		for (void *user = obj_next(kind, NULL); user; user = obj_next(kind, user))
			if (kind->uses(user, used) && obj_excused(user) == excused)
				return true;
	}
	return false;
}

bool obj_excused(const void *object)
{
	struct obj_ref ref = obj_ref_of(object);

	if (!strike_count)
		return false;
	return obj_struck(ref.kind, ref.id) || has_user(object, true);
}

bool obj_excuse_refusal(const void *object)
{
	struct obj_ref ref = obj_ref_of(object);

	if (has_user(object, false))
		return false;
	obj_strike(ref.kind, ref.id);
	return true;
}
