// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Formats as tables of fields. Buffers have 8 bytes of room past their last field. */
#include "erdma.h"

static u64 mask_of(const struct erdma_field *field)
{
	return GENMASK(field->high, field->low);
}

void erdma_decode(const struct erdma_field *fields, const u8 *bytes, u64 *values)
{
	for (const struct erdma_field *f = fields; f && f->name; f++)
		*values++ = FIELD_GET(mask_of(f), get_le(bytes + f->offset, sizeof(u64)));
}

bool erdma_reserved_clear(const struct erdma_field *fields, const u8 *bytes, size_t from,
			  size_t size, const char *what)
{
	for (size_t i = from; i < size; i++) {
		u8 stray = bytes[i];

		for (const struct erdma_field *f = fields; f && f->name; f++)
			if (i >= f->offset && i < f->offset + sizeof(u64))
				stray &= ~(mask_of(f) >> 8 * (i - f->offset));
		if (!expect(!stray, "%s sets reserved bits %#x of byte %zu", what, stray, i))
			return false;
	}
	return true;
}

void erdma_trace_fields(const struct erdma_field *fields)
{
	for (const struct erdma_field *f = fields; f && f->name; f++) {
		switch (f->as) {
		case AS_BITS:
			break;
		case AS_VALUE:
			trace_value(f->name, f->offset, mask_of(f));
			break;
		case AS_ADDRESS:
			trace_address(f->name, f->offset, mask_of(f));
			break;
		case AS_COOKIE:
			trace_cookie(f->name, f->offset, mask_of(f));
			break;
		case AS_ID:
			trace_id(f->name, f->offset, mask_of(f), f->kind);
			break;
		}
	}
}
