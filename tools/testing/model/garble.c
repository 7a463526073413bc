// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The "garble" requests, and their random numbers. */
#include "core.h"
#include "garble.h"

/* Every ring has room for this many entries that no driver has planned for. */
#define MAX_BURST	64

u16 garble_answered;

static struct garbler *garblers;
static unsigned short stream[3];
static enum lie lying;

void garbler_register(struct garbler *garbler)
{
	garbler->next = garblers;
	garblers = garbler;
}

static u64 random_bits(void)
{
	u64 high = jrand48(stream);

	return high << 32 | (u32)jrand48(stream);
}

u64 garble_below(u64 bound)
{
	return random_bits() % bound;
}

u64 garble_number(void)
{
	switch (garble_below(6)) {
	case 0:
		return 0;
	case 1:
		return ~0ULL;
	case 2:
		return BIT(garble_below(32));
	case 3:
		return BIT(4 * garble_below(8)) - 1;
	case 4:
		return garble_below(20);
	default:
		return random_bits();
	}
}

void *garble_object(struct obj_kind *kind)
{
	void *object = obj_next(kind, NULL);

	for (u64 skip = object ? garble_below(kind->count) : 0; skip; skip--)
		object = obj_next(kind, object);
	return object;
}

u32 garble_id(struct obj_kind *kind)
{
	void *object = garble_object(kind);

	return object && garble_below(3) ? obj_id(object) : garble_number();
}

static bool lies_now(enum lie kind, unsigned int one_in)
{
	if (lying != kind || garble_below(one_in))
		return false;
	++*counter("lies");
	return true;
}

void garble_answer(enum lie kind, void *words, size_t size)
{
	for (size_t at = 0; at + sizeof(u32) <= size; at += sizeof(u32)) {
		if (lies_now(kind, 4)) {
			u32 word = garble_number();

			memcpy(words + at, &word, sizeof(word));
		}
	}
}

u8 garble_status(u8 status)
{
	return lies_now(LIE_REPLIES, 32) ? garble_number() ?: status : status;
}

bool garble_excuses(void)
{
	return lying;
}

static const char *write_burst(bool completions, const char *count)
{
	const struct garbler *garbler = garblers;
	u64 left, written = 0;

	while (garbler->vendor != adapter->vendor)
		garbler = garbler->next;
	if (!parse_number(count, &left) || left > MAX_BURST)
		return "N is at most 64";
	if (!pci_bus_master() || !garbler->running())
		return "the adapter is not running";
	for (; left; left--) {
		if (!completions)
			garbler->event();
		written += !completions || garbler->completion();
	}
	answer("%llu", written);
	return NULL;
}

const char *garble_control(int argc, char **argv)
{
	const char *usage = "usage: garble events|completions SEED N | limits|replies SEED | off";
	u64 seed;

	if (argc == 2 && !strcmp(argv[1], "off")) {
		lying = LIE_NONE;
		answer("%llu", *counter("lies"));
		*counter("lies") = 0;
		return NULL;
	}
	if (argc < 3 || !parse_number(argv[2], &seed))
		return usage;

	/* Neighbouring seeds must not start alike. */
	seed = seed * 0x9e3779b97f4a7c15 >> 16;
	memcpy(stream, &seed, sizeof(stream));
	if (argc == 4 && !strcmp(argv[1], "events"))
		return write_burst(false, argv[3]);
	if (argc == 4 && !strcmp(argv[1], "completions"))
		return write_burst(true, argv[3]);
	if (argc == 3 && !strcmp(argv[1], "limits"))
		lying = LIE_LIMITS;
	else if (argc == 3 && !strcmp(argv[1], "replies"))
		lying = LIE_REPLIES;
	else
		return usage;
	return NULL;
}
