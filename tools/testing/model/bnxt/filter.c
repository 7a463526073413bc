// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The MAC addresses that the function accepts. RoCE has no filters of its own, and gets
 * the frames that pass those of bnxt_en. No source says that promiscuous mode admits any.
 */
#include "bnxt.h"

#define FILTERS	64

struct filter {
	bool live;
	u8 mac[6];
};

/* An aggregate accepts what either port does, so both functions see these. */
static struct filter *both, *filters;

/* Until a driver sets a filter, the function has firmware's own for the permanent address. */
static bool programmed;

void filter_init(void)
{
	both = sibling_share(RDMA_PORTS * FILTERS * sizeof(*both));
	filters = both + own_port() * FILTERS;
}

/* A filter's id is its index plus one. */
int filter_new(const void *request, u8 *answer)
{
	const struct hwrm_new_filter *req = request;

	for (u64 id = 1; id <= FILTERS; id++) {
		struct filter *filter = &filters[id - 1];

		if (filter->live)
			continue;
		filter->live = true;
		memcpy(filter->mac, req->mac, sizeof(filter->mac));
		programmed = true;
		memcpy(answer + sizeof(struct hwrm_answer), &id, sizeof(id));
		return HWRM_OK;
	}
	return HWRM_EXHAUSTED;
}

/* After a reset, bnxt_en frees filters that are gone. */
int filter_free(const void *request, u8 *answer)
{
	u64 id = get_le(request + sizeof(struct hwrm_request), sizeof(id));

	if (id - 1 < FILTERS)
		filters[id - 1].live = false;
	return HWRM_OK;
}

void filter_clear(void)
{
	memset(filters, 0, FILTERS * sizeof(*filters));
	programmed = false;
}

/* bnxt_en has filters from the end of its opening of the interface until it closes that. */
bool filter_exists(void)
{
	for (size_t i = 0; i < FILTERS; i++)
		if (filters[i].live)
			return true;
	return false;
}

bool filter_accepts(const u8 *mac)
{
	size_t count = lag_borrows_port() ? RDMA_PORTS * FILTERS : FILTERS;

	if (!programmed)
		return !memcmp(mac, adapter_mac, sizeof(adapter_mac));
	for (size_t i = 0; i < count; i++)
		if (filters[i].live && !memcmp(mac, filters[i].mac, sizeof(filters[i].mac)))
			return true;
	return false;
}
