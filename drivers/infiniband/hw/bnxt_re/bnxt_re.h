/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The device, and the services that the verbs objects are built on. */
#ifndef BNXT_RE_H
#define BNXT_RE_H

#include <linux/bitfield.h>
#include <rdma/bnxt_re-abi.h>
#include <rdma/ib_verbs.h>

#include <libhca/cmdslot.h>
#include <libhca/objtable.h>
#include <libhca/pagelist.h>
#include <libhca/ring.h>
#include <libhca/verbs.h>

#include "en.h"
#include "hw/event.h"
#include "hw/objects.h"

/* The log names the PCI function's driver, which is bnxt_en. */
#define BNXT_RE_LOG "bnxt_re: "

struct bnxt_re_ucontext;

enum bnxt_re_gen {
	BNXT_RE_P4,
	BNXT_RE_P5,
	BNXT_RE_P7,
};

/**
 * struct bnxt_re_mem - memory that the adapter reaches by a page table
 * @buf: the memory, if it is the kernel's
 * @umem: the memory, if it is a user's
 * @table: unused for a single page
 * @root: the address of the table, or of the single page
 */
struct bnxt_re_mem {
	struct hca_pagedbuf buf;
	struct ib_umem *umem;
	struct hca_table table;
	dma_addr_t root;
};

/**
 * struct bnxt_re_evq - an event ring with its interrupt
 * @lock: @ring, @open and the doorbell; held while @handle runs
 * @open: firmware knows the ring, as @id
 * @hold: the adapter's on @mem, once the ring is no longer open
 * @id: for commands and the doorbell
 * @ring: only the consumer is in use
 * @db: the doorbell
 * @handle: takes one event, with interrupts off
 * @dev: the owner
 * @mem: the entries
 * @vector: index into the function's vectors
 * @irq: the handler
 * @name: of the interrupt
 */
struct bnxt_re_evq {
	spinlock_t lock; /* see above */
	bool open;
	hca_hold_t hold;
	u16 id;
	struct hca_ring ring;
	void __iomem *db;
	void (*handle)(struct bnxt_re_dev *dev, const struct bnxt_re_event *event);
	struct bnxt_re_dev *dev;
	struct bnxt_re_mem mem;
	unsigned int vector;
	struct bnxt_re_en_irq irq;
	char name[48];
} ____cacheline_aligned;

struct bnxt_re_cmdq {
	struct hca_cmdslots slots;
	struct hca_buf buf;
	struct hca_ring ring;
	bool used;
	struct bnxt_re_evq replies;
};

/**
 * struct bnxt_re_gate - sends a doorbell down the slow path, or drops it
 * @debt: grows by @toll with each doorbell; above U16_MAX, the slow path is taken
 * @toll: what pacing asks for each doorbell, and BNXT_RE_GATE_CLOSED
 */
struct bnxt_re_gate {
	u32 __percpu *debt;
	unsigned long toll;
};

/**
 * struct bnxt_re_pacing - keeps the adapter's doorbell FIFO from overflowing
 * @lock: all below
 * @page: shared with user space; NULL if the adapter has no pacing
 * @format: what @page held at first, which the kernel trusts
 * @level: the chance of a look at the FIFO, in 65536
 * @alerted: the FIFO was found too full, and has not recovered yet
 * @work: raises and lowers @level
 * @alerts: how often @alerted was set
 * @recoveries: and cleared
 * @rounds: how often @work has had to come again
 */
struct bnxt_re_pacing {
	spinlock_t lock; /* see above */
	struct bnxt_re_pacing_page *page;
	struct bnxt_re_pacing_page format;
	u32 level;
	bool alerted;
	struct delayed_work work;
	u32 alerts;
	u32 recoveries;
	u32 rounds;
};

/* What the firmware offers, cut down to what the formats can express. */
struct bnxt_re_limits {
	u32 qps, raw_qps, cqs, srqs, mrs, windows, ahs, gids;
	u32 qp_depth, cq_depth, srq_depth;
	u8 qp_sges, srq_sges;
	u8 reads_out, reads_in;
	u16 caps, caps2;
	u32 min_rate, max_rate; /* kbit/s; 0 if a QP's cannot be limited */
	u32 doorbell_pages;
	u32 p4_doorbell_offset;
	u8 scheduler_bytes[BNXT_RE_SCHEDULER_RINGS];
	u16 mirror_vnic;
	bool mirror;
	bool atomics;
	bool push;
	bool pacing;
	bool msn_table;
	bool traffic_stats;
};

/**
 * enum bnxt_re_custody - who has to destroy an object
 * @BNXT_RE_OWNED: whoever has the record
 * @BNXT_RE_ORPHAN: nobody has it, and the firmware has refused to destroy it
 * @BNXT_RE_ORPHAN_DUE: nobody has it, and it is next to be destroyed
 * @BNXT_RE_ORPHAN_DOOMED: nobody has it, and its destroy command is unanswered
 */
enum bnxt_re_custody {
	BNXT_RE_OWNED,
	BNXT_RE_ORPHAN,
	BNXT_RE_ORPHAN_DUE,
	BNXT_RE_ORPHAN_DOOMED,
};

/**
 * struct bnxt_re_object - the record of an object in the firmware
 * @entry: in the device's list for as long as this record stands for the object
 * @id: the firmware's name for it
 * @destroy_op: the command that ends it
 * @key_kind: of a key
 * @qp_type: of a QP
 * @hold: the adapter's on the object, and so on its memory
 * @custody: an enum bnxt_re_custody
 */
struct bnxt_re_object {
	struct list_head entry;
	u32 id;
	u8 destroy_op;
	union {
		u8 key_kind;
		u8 qp_type;
	};
	hca_hold_t hold;
	u8 custody;
};

enum bnxt_re_census_kind {
	BNXT_RE_CENSUS_PD,
	BNXT_RE_CENSUS_AH,
	BNXT_RE_CENSUS_QP,
	BNXT_RE_CENSUS_RC_QP,
	BNXT_RE_CENSUS_UD_QP,
	BNXT_RE_CENSUS_SRQ,
	BNXT_RE_CENSUS_CQ,
	BNXT_RE_CENSUS_MR,
	BNXT_RE_CENSUS_MW,
	BNXT_RE_CENSUS_KINDS
};

/* How many objects of one kind there are, and the most that there have been. */
struct bnxt_re_census {
	u32 now;
	u32 most;
};

/* One entry serves the RoCE v1 and v2 forms of an address. */
struct bnxt_re_gid {
	union ib_gid gid;
	u8 mac[ETH_ALEN];
	u16 vlan;
	u32 users;
	struct bnxt_re_object hw; /* its id is BNXT_RE_NO_GID if the entry is free */
};

#define BNXT_RE_PDS SZ_64K

/*
 * Every QP and CQ can report an error on the ring for replies, which also needs
 * room for those to commands and pings. This limits the two together.
 */
#define BNXT_RE_REPLY_ENTRIES	SZ_64K
#define BNXT_RE_MAX_QPS_AND_CQS	(BNXT_RE_REPLY_ENTRIES - SZ_4K - SZ_256)
/* With these as well, the first notification queue is as large as one can be. */
#define BNXT_RE_MAX_SRQS	SZ_64K
/* Arming a ring that still holds events raises the next interrupt. */
#define BNXT_RE_EVQ_BUDGET	64

/* Bits of bnxt_re_dev.sniffer. */
enum {
	BNXT_RE_HAS_FLOW,	/* The device's only flow exists. */
	BNXT_RE_VNIC_OPEN,	/* The firmware has a VNIC for that flow. */
	BNXT_RE_MIRRORING,	/* It mirrors frames to that VNIC. */
};

struct bnxt_re_dev {
	struct ib_device ibdev;

	/* What posting and polling read. */
	void __iomem *db;
	struct bnxt_re_gate gate;

	struct bnxt_re_pacing pacing;
	struct bnxt_re_en *en;
	struct hca_function *function;
	struct hca_journal *journal;
	enum bnxt_re_gen gen;
	hca_hold_t fw_hold; /* HCA_HELD while RoCE may be running in the firmware */
	bool hwrm_silent; /* bnxt_en's channel has timed out, and is not waited for again. */
	void __iomem *regs;
	u64 hwrm_version;
	u8 fw_version[4];
	struct bnxt_re_limits limits;
	struct bnxt_re_cmdq cmdq;

	/* Offsets in the doorbell BAR of the kernel's page and of the others. */
	u32 kernel_db_offset;
	u32 user_db_offset;
	struct hca_ids db_pages;

	spinlock_t objects_lock; /* objects, census */
	struct list_head objects;
	struct work_struct orphans_work;
	struct bnxt_re_census census[BNXT_RE_CENSUS_KINDS];
	struct hca_ids pds;
	struct hca_objtable qps;
	struct hca_objtable sources;	/* by handle */
	struct xarray source_handles;	/* by kind and id */
	atomic_long_t handles;

	struct mutex gid_lock; /* the entries of gids */
	struct bnxt_re_gid *gids;
	struct delayed_work gid_rescan;

	struct bnxt_re_stats *stats;
	u32 stats_id;
	u32 sniffer_stats_id;
	struct bnxt_re_p4_context *p4_context;
	struct bnxt_re_evq *nqs;

	unsigned long sniffer;
	atomic_t cq_resizes;
	struct bnxt_re_debugfs *debugfs;
	char board_id[32];
};

static inline struct bnxt_re_dev *to_bnxt_re_dev(struct ib_device *ibdev)
{
	return container_of(ibdev, struct bnxt_re_dev, ibdev);
}

/* mem.c */
enum bnxt_re_layout {
	BNXT_RE_LAYOUT_PLAIN,
	BNXT_RE_LAYOUT_QUEUE,
	BNXT_RE_LAYOUT_P4_EVENTS,
};

int bnxt_re_mem_list(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		     struct hca_pages *pages, enum bnxt_re_layout layout);
int bnxt_re_mem_alloc(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		      size_t size, enum bnxt_re_layout layout);
int bnxt_re_mem_adopt(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		      struct ib_umem *umem);
int bnxt_re_mem_pin(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem, u64 addr,
		    size_t size);
void bnxt_re_mem_free(struct bnxt_re_dev *dev, struct bnxt_re_mem *mem,
		      hca_hold_t hold);

static inline void *bnxt_re_mem_at(const struct bnxt_re_mem *mem, u32 offset)
{
	return mem->buf.chunks[offset >> PAGE_SHIFT].cpu + offset_in_page(offset);
}

/* hwrm.c */
int bnxt_re_hwrm(struct bnxt_re_dev *dev, u16 op, void *req, size_t size,
		 void *answer, size_t answer_size);
hca_hold_t bnxt_re_hwrm_release(struct bnxt_re_dev *dev, u16 op, void *req, size_t size);
int bnxt_re_identify(struct ib_device *ibdev);

/* evq.c */
int bnxt_re_evq_open(struct bnxt_re_dev *dev, struct bnxt_re_evq *evq,
		     unsigned int vector, u32 entries);
void bnxt_re_evq_init(struct bnxt_re_dev *dev, struct bnxt_re_evq *evq,
		      void (*handle)(struct bnxt_re_dev *dev,
				     const struct bnxt_re_event *event));
void bnxt_re_evq_shut(struct bnxt_re_evq *evq);
void bnxt_re_evq_close(struct bnxt_re_evq *evq);
void bnxt_re_evq_poll(struct bnxt_re_evq *evq, bool rearm);

/* cmd.c */
int bnxt_re_cmdq_alloc(struct bnxt_re_dev *dev);
void bnxt_re_cmdq_free(struct bnxt_re_dev *dev);
int bnxt_re_cmdq_open(struct ib_device *ibdev);
void bnxt_re_cmdq_close(struct ib_device *ibdev);
bool bnxt_re_cmdq_drain(struct bnxt_re_dev *dev);
int bnxt_re_cmd_exec(struct bnxt_re_dev *dev, enum bnxt_re_op op, struct hca_cmd *cmd);
int bnxt_re_cmd_run(struct bnxt_re_dev *dev, enum bnxt_re_op op, void *req,
		    size_t size, struct bnxt_re_event *result, enum hca_cmd_mode mode);
int bnxt_re_cmd_query(struct bnxt_re_dev *dev, enum bnxt_re_op op, void *req,
		      size_t size, void *answer, size_t answer_size);

/* Sends *@req and sleeps. @result may be NULL. */
#define bnxt_re_cmd(dev, op, req, result) \
	bnxt_re_cmd_run(dev, op, req, sizeof(*(req)), result, HCA_CMD_SLEEP)

/* object.c */
void bnxt_re_count_pd(struct bnxt_re_dev *dev, int change);
int bnxt_re_object_create(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			  enum bnxt_re_op op, void *req, size_t size,
			  enum hca_cmd_mode mode);
int bnxt_re_object_try_destroy(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			       enum hca_cmd_mode mode);
void bnxt_re_object_destroy(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			    enum hca_cmd_mode mode);

/* The usual case of each. @op is without its prefix. */
#define bnxt_re_create(dev, object, op, req) \
	bnxt_re_object_create(dev, object, BNXT_RE_OP_##op, req, sizeof(*(req)), HCA_CMD_SLEEP)
#define bnxt_re_destroy(dev, object) bnxt_re_object_destroy(dev, object, HCA_CMD_SLEEP)

/* orphan.c */
void bnxt_re_object_disown(struct bnxt_re_dev *dev, struct bnxt_re_object *object, int err);
void bnxt_re_orphans_init(struct bnxt_re_dev *dev);
void bnxt_re_orphans_exit(struct bnxt_re_dev *dev);
bool bnxt_re_objects_destroy(struct bnxt_re_dev *dev);

/* fw.c */
int bnxt_re_query_firmware(struct ib_device *ibdev);
int bnxt_re_fw_start(struct ib_device *ibdev);
void bnxt_re_fw_stop(struct ib_device *ibdev);
void bnxt_re_count_resources(struct bnxt_re_dev *dev, u32 count[BNXT_RE_COUNTED]);
int bnxt_re_share_with_vfs(struct ib_device *ibdev);

/* p4_context.c */
int bnxt_re_p4_context_alloc(struct ib_device *ibdev);
void bnxt_re_p4_context_free(struct ib_device *ibdev);
void bnxt_re_p4_context_describe(struct bnxt_re_dev *dev,
				 struct bnxt_re_cmd_start *req);

/* gid.c */
void bnxt_re_gid_rescan_init(struct bnxt_re_dev *dev);
void bnxt_re_gid_rescan(struct bnxt_re_dev *dev);
int bnxt_re_gids_alloc(struct ib_device *ibdev);
void bnxt_re_gids_free(struct ib_device *ibdev);
int bnxt_re_add_gid(const struct ib_gid_attr *attr, void **context);
int bnxt_re_del_gid(const struct ib_gid_attr *attr, void **context);
struct bnxt_re_gid *bnxt_re_gid_get(struct bnxt_re_dev *dev, const union ib_gid *address,
				    u16 vlan, u32 stats_id);
struct bnxt_re_gid *bnxt_re_first_gid_get(struct bnxt_re_dev *dev);
void bnxt_re_gid_put(struct bnxt_re_dev *dev, struct bnxt_re_gid *gid);
enum bnxt_re_network bnxt_re_gid_network(const struct ib_gid_attr *attr);

/* stats.c */
int bnxt_re_stats_open(struct ib_device *ibdev);
void bnxt_re_stats_shut(struct bnxt_re_dev *dev);
void bnxt_re_stats_close(struct ib_device *ibdev);
void bnxt_re_stats_settle(struct bnxt_re_dev *dev);
extern const struct ib_device_ops bnxt_re_stats_ops;

/* sniffer.c */
struct bnxt_re_gid *bnxt_re_sniffer_gid_get(struct bnxt_re_dev *dev);
void bnxt_re_sniffer_stop(struct bnxt_re_dev *dev, enum hca_cmd_mode mode);
void bnxt_re_sniffer_vnic_free(struct bnxt_re_dev *dev);
extern const struct ib_device_ops bnxt_re_flow_ops;

/* sysfs.c */
void bnxt_re_read_board_id(struct bnxt_re_dev *dev);
extern const struct ib_device_ops bnxt_re_sysfs_ops;

/* debugfs.c */
void bnxt_re_debugfs_init(void);
void bnxt_re_debugfs_exit(void);
int bnxt_re_debugfs_add(struct ib_device *ibdev);
void bnxt_re_debugfs_remove(struct ib_device *ibdev);

/* device.c */
int bnxt_re_register(struct ib_device *ibdev);
void bnxt_re_unregister(struct ib_device *ibdev);

#endif
