// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The port's DCB settings, as bnxt_en sends them. They are kept as counters, and affect
 * no traffic. The counters whose names start with "sent." say how RC requests were marked.
 */
#include "bnxt.h"

#define PRIORITIES	8
#define DSCPS		64
#define MAX_APPS	8

enum dcb_op {
	HWRM_SHOW_PFC = 0x35,
	HWRM_SET_PFC = 0x36,
	HWRM_SHOW_PRIORITIES = 0x37,
	HWRM_SET_PRIORITIES = 0x38,
	HWRM_SET_BANDWIDTH = 0x3a,
	HWRM_DSCP_LIMITS = 0x3b,
	HWRM_SET_DSCPS = 0x3d,
	HWRM_SET_STRUCTURE = 0xca,
	HWRM_SHOW_STRUCTURE = 0xcb,
};

enum service { LOSSY, LOSSLESS, FOR_NOTICES };

/* The port has the first "queues" of these. bnxt_en makes no class of the one for notices. */
static const struct {
	u8 id;
	enum service service;
} port_queues[] = {
	{ 0, LOSSY }, { 2, LOSSLESS }, { 5, FOR_NOTICES }, { 4, LOSSY },
};

struct hwrm_set_pfc {
	struct hwrm_request head;
	u32 priorities;
};

struct hwrm_set_priorities {
	struct hwrm_request head;
	u32 flags;
	u32 valid_fields;
	u8 port;
	u8 queue[PRIORITIES];
};

#define BY_WEIGHT	1	/* otherwise by strict priority */

struct bandwidth {
	u32 least;
	u32 most;
	u8 scheduling;
	u8 level;
	u8 percent;
} __packed;

struct hwrm_set_bandwidth {
	struct hwrm_request head;
	u32 flags;
	u32 valid_fields;
	u16 port;
	u8 first_queue;
	u8 unused;
	struct bandwidth first;
	struct {
		u8 queue;
		struct bandwidth bandwidth;
	} __packed others[PRIORITIES - 1];
} __packed;

struct hwrm_set_dscps {
	struct hwrm_request head;
	u64 address;
	u32 flags;
	u32 valid_fields;
	u8 port;
	u8 default_priority;
	u16 count;
};

/* An entry without a mask is one that is removed. */
struct dscp_entry {
	u8 dscp;
	u8 mask;
	u8 priority;
};

/* Only a query has @id. */
struct hwrm_structure {
	struct hwrm_request head;
	u64 address;
	u16 length;
	u16 id;
};

#define APP_TABLE	0x421
#define SELECT_ETHERTYPE 1
#define SELECT_UDP_PORT	3
#define ROCE_ETHERTYPE	0x8915
#define ROCE_UDP_PORT	4791

struct app_table {
	u16 id;
	u16 length;
	u8 version;
	u8 count;
	u8 unused[10];
	struct app {
		u16 protocol_be;
		u8 selector;
		u8 priority;
		u8 valid;
		u8 unused[3];
	} apps[MAX_APPS];
};

static u64 queues = 1;
static struct app_table app_table;
static u64 *sent_with_tag;
/* The counters of a DSCP come into being when it is first used. */
static u64 *sent_with_dscp[DSCPS], *priority_of_dscp[DSCPS];

static size_t queue_count(void)
{
	return min(max(queues, 1), ARRAY_SIZE(port_queues));
}

static bool queue_has(u8 id, enum service service)
{
	for (size_t i = 0; i < queue_count(); i++)
		if (port_queues[i].id == id && port_queues[i].service == service)
			return true;
	return false;
}

static bool is_class(u8 id)
{
	return queue_has(id, LOSSY) || queue_has(id, LOSSLESS);
}

static u64 *queue_of(unsigned int priority)
{
	return counter("dcb.queue.%u", priority);
}

int dcb_show_queues(const void *request, u8 *answer)
{
	PUT(u8, 8, queue_count());
	PUT(u8, 9, queue_count() > 1);		/* of which this many are lossless */
	for (size_t i = 0; i < queue_count(); i++) {
		PUT(u8, 15 + 2 * i, port_queues[i].id);
		PUT(u8, 16 + 2 * i, port_queues[i].service);
	}
	return HWRM_OK;
}

static int show_pfc(const void *request, u8 *answer)
{
	PUT(u32, 8, *counter("dcb.pfc"));
	return HWRM_OK;
}

static int set_pfc(const void *request, u8 *answer)
{
	const struct hwrm_set_pfc *req = request;

	*counter("dcb.pfc") = req->priorities;
	return HWRM_OK;
}

static int show_priorities(const void *request, u8 *answer)
{
	for (unsigned int i = 0; i < PRIORITIES; i++)
		PUT(u8, 8 + i, *queue_of(i));
	return HWRM_OK;
}

static int set_priorities(const void *request, u8 *answer)
{
	const struct hwrm_set_priorities *req = request;

	for (unsigned int i = 0; i < PRIORITIES; i++)
		if (req->valid_fields & BIT(i) && !is_class(req->queue[i]))
			return HWRM_INVALID;
	for (unsigned int i = 0; i < PRIORITIES; i++)
		if (req->valid_fields & BIT(i))
			*queue_of(i) = req->queue[i];
	return HWRM_OK;
}

static int set_bandwidth(const void *request, u8 *answer)
{
	const struct hwrm_set_bandwidth *req = request;

	for (unsigned int i = 0; i < PRIORITIES; i++) {
		const struct bandwidth *share = i ? &req->others[i - 1].bandwidth : &req->first;
		u8 queue = i ? req->others[i - 1].queue : req->first_queue;

		if (!(req->valid_fields & BIT(i)))
			continue;
		if (!is_class(queue))
			return HWRM_INVALID;
		*counter("dcb.strict.%u", queue) = share->scheduling != BY_WEIGHT;
		*counter("dcb.percent.%u", queue) = share->percent;
	}
	return HWRM_OK;
}

/* A port with one queue has no use for priorities. */
static int show_dscp_limits(const void *request, u8 *answer)
{
	if (queue_count() > 1) {
		PUT(u8, 8, __builtin_ctz(DSCPS));
		PUT(u16, 10, DSCPS);
	}
	return HWRM_OK;
}

static int set_dscps(const void *request, u8 *answer)
{
	const struct hwrm_set_dscps *req = request;
	struct dscp_entry entry;

	for (unsigned int i = 0; i < req->count; i++) {
		u64 address = req->address + i * sizeof(entry);

		if (!dma_read(address, &entry, sizeof(entry), "DSCP map") ||
		    entry.dscp >= DSCPS || entry.priority >= PRIORITIES)
			return HWRM_INVALID;
		priority_of_dscp[entry.dscp] = counter("dcb.priority.%u", entry.dscp);
		*priority_of_dscp[entry.dscp] = entry.mask ? entry.priority : 0;
	}
	return HWRM_OK;
}

static size_t app_table_bytes(const struct app_table *table)
{
	return offsetof(struct app_table, apps) + table->count * sizeof(struct app);
}

/* A bit for each priority that the table gives the protocol. */
static u64 priorities_of(u8 selector, u16 protocol)
{
	u64 priorities = 0;

	for (const struct app *app = app_table.apps; app < app_table.apps + app_table.count; app++)
		if (app->valid && app->selector == selector &&
		    be16toh(app->protocol_be) == protocol)
			priorities |= BIT(app->priority % PRIORITIES);
	return priorities;
}

static void publish_apps(void)
{
	*counter("dcb.roce_v1") = priorities_of(SELECT_ETHERTYPE, ROCE_ETHERTYPE);
	*counter("dcb.roce_v2") = priorities_of(SELECT_UDP_PORT, ROCE_UDP_PORT);
}

/* Of the firmware's structures, only the table of applications is modelled. */
static int show_structure(const void *request, u8 *answer)
{
	const struct hwrm_structure *req = request;

	if (req->id != APP_TABLE)
		return HWRM_OK;
	if (!dma_write(req->address, &app_table, app_table_bytes(&app_table), "DCB applications"))
		return HWRM_INVALID;
	PUT(u8, 8, 1);
	return HWRM_OK;
}

static int set_structure(const void *request, u8 *answer)
{
	const struct hwrm_structure *req = request;
	struct app_table table = {};

	if (!dma_read(req->address, &table, min(req->length, sizeof(table)), "firmware structure"))
		return HWRM_INVALID;
	if (table.id != APP_TABLE)
		return HWRM_OK;
	if (table.count > MAX_APPS || app_table_bytes(&table) > req->length)
		return HWRM_INVALID;
	app_table = table;
	publish_apps();
	return HWRM_OK;
}

static const struct dcb_command {
	enum dcb_op op;
	hwrm_handler *run;
	u16 answer_size;
} commands[] = {
	{ HWRM_SHOW_PFC, show_pfc, 16 },
	{ HWRM_SET_PFC, set_pfc, 16 },
	{ HWRM_SHOW_PRIORITIES, show_priorities, 24 },
	{ HWRM_SET_PRIORITIES, set_priorities, 16 },
	{ HWRM_SET_BANDWIDTH, set_bandwidth, 16 },
	{ HWRM_DSCP_LIMITS, show_dscp_limits, 16 },
	{ HWRM_SET_DSCPS, set_dscps, 16 },
	{ HWRM_SET_STRUCTURE, set_structure, 16 },
	{ HWRM_SHOW_STRUCTURE, show_structure, 16 },
};

static const struct dcb_command *command_for(const struct hwrm_request *req)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (commands[i].op == req->op)
			return &commands[i];
	return NULL;
}

bool dcb_owns(const struct hwrm_request *req)
{
	return command_for(req);
}

int dcb_serve(const void *request, u8 *answer)
{
	const struct dcb_command *command = command_for(request);

	PUT(u16, offsetof(struct hwrm_answer, length), command->answer_size);
	return command->run(request, answer);
}

/* Linux 7.3 and Broadcom's driver put a DSCP into a QP's field for the traffic class. */
void dcb_count_request(const struct qp *qp)
{
	unsigned int dscp = qp->attr.route.traffic_class % DSCPS;

	if (qp->type != QP_RC)
		return;
	if (!sent_with_dscp[dscp])
		sent_with_dscp[dscp] = counter("sent.dscp.%u", dscp);
	++*sent_with_dscp[dscp];
	if (gid_has_priority_tag(qp->attr.route.gid))
		++*sent_with_tag;
}

/* bnxt_en forgets ETS and PFC when the firmware restarts, so the firmware is taken to as well. */
void dcb_clear(void)
{
	*counter("dcb.pfc") = 0;
	for (unsigned int i = 0; i < PRIORITIES; i++)
		*queue_of(i) = port_queues[0].id;
	for (size_t i = 0; i < ARRAY_SIZE(port_queues); i++) {
		*counter("dcb.strict.%u", port_queues[i].id) = 0;
		*counter("dcb.percent.%u", port_queues[i].id) = 0;
	}
	for (unsigned int i = 0; i < DSCPS; i++)
		if (priority_of_dscp[i])
			*priority_of_dscp[i] = 0;
	app_table = (struct app_table){ .id = APP_TABLE };
	publish_apps();
}

void dcb_init(void)
{
	option("queues", &queues);
	sent_with_tag = counter("sent.priority_tag");
	counter("gid_changes");
	dcb_clear();
}
