/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The kernel's vocabulary, for a program that has only libc. */
#ifndef MODEL_UTIL_H
#define MODEL_UTIL_H

#include <endian.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* Formats are read in place, as the little-endian integers that they hold. */
#if __BYTE_ORDER != __LITTLE_ENDIAN
#error "the models need a little-endian host"
#endif

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;

#define __packed		__attribute__((__packed__))
#define __printf(a, b)		__attribute__((__format__(printf, a, b)))
#define __noreturn		__attribute__((__noreturn__))
#define fallthrough		__attribute__((__fallthrough__))

#define ARRAY_SIZE(a)		(sizeof(a) / sizeof(*(a)))
#define BIT(n)			(1ULL << (n))
#define GENMASK(h, l)		((~0ULL >> (63 - (h))) & (~0ULL << (l)))
#define FIELD_GET(mask, v)	field_get(mask, v)
#define FIELD_PREP(mask, v)	field_prep(mask, v)
#define container_of(p, type, member) ((type *)((char *)(p) - offsetof(type, member)))

static inline u64 field_get(u64 mask, u64 value)
{
	return (value & mask) >> __builtin_ctzll(mask);
}

static inline u64 field_prep(u64 mask, u64 value)
{
	return (value << __builtin_ctzll(mask)) & mask;
}

static inline u64 min(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 max(u64 a, u64 b)
{
	return a > b ? a : b;
}

static inline u64 div_round_up(u64 n, u64 d)
{
	return (n + d - 1) / d;
}

static inline bool is_power_of_2(u64 n)
{
	return n && !(n & (n - 1));
}

/* The little-endian integer of @size bytes (8 at most) at @p, however aligned. */
static inline u64 get_le(const void *p, size_t size)
{
	u64 value = 0;

	memcpy(&value, p, size);
	return value;
}

static inline bool all_zero(const void *p, size_t size)
{
	return !size || (!*(const u8 *)p && !memcmp(p, (const u8 *)p + 1, size - 1));
}

/* For faults of the model or its host, not of the driver: ends the program. */
__noreturn __printf(1, 2) void die(const char *fmt, ...);
/* Zeroed memory; never NULL. */
void *zalloc(size_t size);

#endif
