/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* An adapter that misbehaves on request, in ways that a seed decides. */
#ifndef MODEL_GARBLE_H
#define MODEL_GARBLE_H

#include "model.h"

/**
 * struct garbler - how one family of adapters writes what nothing has caused
 * @vendor: the family
 * @running: whether a driver has given it rings
 * @event: writes an event or a reply
 * @completion: writes to a kernel QP's CQ, and returns whether it found one
 * @next: for the core
 */
struct garbler {
	u16 vendor;
	bool (*running)(void);
	void (*event)(void);
	bool (*completion)(void);
	struct garbler *next;
};

void garbler_register(struct garbler *garbler);

/* How the last reply named its command; the adapter keeps it up to date. */
extern u16 garble_answered;

u64 garble_below(u64 bound);
/* Likely to lie at the edge of some range, when cut to any width. */
u64 garble_number(void);
/* NULL if there is none. */
void *garble_object(struct obj_kind *kind);
/* Mostly that of a live object. */
u32 garble_id(struct obj_kind *kind);

enum lie { LIE_NONE, LIE_LIMITS, LIE_REPLIES };

/* Call with each answer of the firmware's: changes some words, if that was ordered. */
void garble_answer(enum lie kind, void *words, size_t size);
/* Returns @status, or likewise another. */
u8 garble_status(u8 status);
/* A driver that is told lies cannot keep the rules. */
bool garble_excuses(void);
const char *garble_control(int argc, char **argv);

#endif
