// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Vital product data: a name, and the adapter's part number and serial number. */
#include <stdio.h>

#include "core.h"

#define TAG_NAME	0x82
#define TAG_READ_ONLY	0x90
#define TAG_END		0x78

static size_t add_field(u8 *to, const u8 head[3], const char *text)
{
	memcpy(to, head, 3);
	memcpy(to + 3, text, strlen(text));
	return 3 + strlen(text);
}

u32 vpd_read(unsigned int address)
{
	const char *part = adapter->part_number;
	u8 vpd[256] = {}, sum = 0;
	char serial[17];
	size_t size, fields;

	snprintf(serial, sizeof(serial), "%016llX", adapter->serial);
	fields = 3 + strlen(part) + (adapter->serial ? 3 + strlen(serial) : 0) + 4;

	size = add_field(vpd, (u8[]){ TAG_NAME, strlen(adapter->name), 0 }, adapter->name);
	size += add_field(vpd + size, (u8[]){ TAG_READ_ONLY, fields, 0 }, "");
	size += add_field(vpd + size, (u8[]){ 'P', 'N', strlen(part) }, part);
	if (adapter->serial)
		size += add_field(vpd + size, (u8[]){ 'S', 'N', strlen(serial) }, serial);
	size += add_field(vpd + size, (u8[]){ 'R', 'V', 1 }, "");
	for (size_t i = 0; i < size; i++)
		sum += vpd[i];
	vpd[size++] = -sum;
	vpd[size] = TAG_END;
	return address <= sizeof(vpd) - sizeof(u32) ? get_le(vpd + address, sizeof(u32)) : 0;
}
