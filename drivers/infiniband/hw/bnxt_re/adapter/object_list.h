/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_OBJECT_LIST_H
#define BNXT_RE_ADAPTER_OBJECT_LIST_H

#include <linux/list.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include <libhca/hold.h>

/**
 * enum bnxt_re_object_state - who has to destroy an object in the firmware
 * @BNXT_RE_OWNED: whoever has the record, which is usually a verbs object
 * @BNXT_RE_ORPHAN_REFUSED: an orphan whose destroy command was refused or could not be
 *	sent to a failed device. It gets another try when the worker next runs.
 * @BNXT_RE_ORPHAN_QUEUED: an orphan that the worker is going to destroy
 * @BNXT_RE_ORPHAN_UNANSWERED: an orphan whose destroy command has had no reply yet
 *
 * An orphan is an object that the firmware has and that nobody owns; see orphan.c.
 */
enum bnxt_re_object_state {
	BNXT_RE_OWNED,
	BNXT_RE_ORPHAN_REFUSED,
	BNXT_RE_ORPHAN_QUEUED,
	BNXT_RE_ORPHAN_UNANSWERED,
};

/**
 * struct bnxt_re_object - the record of an object in the firmware
 * @entry: in the device's list for as long as this record stands for the object
 * @id: the firmware's name for the object
 * @destroy_op: the command that destroys it
 * @key_kind: the kind of an MR's or window's key
 * @qp_type: the adapter's type of a QP
 * @hold: the adapter's hold on the object, and so on its memory
 * @state: an enum bnxt_re_object_state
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
	u8 state;
};

/* The kinds of object that are counted. An RC or UD QP also counts as a QP. */
enum bnxt_re_res {
	BNXT_RE_RES_PD,
	BNXT_RE_RES_AH,
	BNXT_RE_RES_QP,
	BNXT_RE_RES_RC_QP,
	BNXT_RE_RES_UD_QP,
	BNXT_RE_RES_SRQ,
	BNXT_RE_RES_CQ,
	BNXT_RE_RES_MR,
	BNXT_RE_RES_MW,
	BNXT_RE_RES_KINDS
};

/**
 * struct bnxt_re_object_list - the objects that a device has in the firmware
 * @lock: protects @list, the @state of its records, and changes of the two counts
 * @list: the records, in an order in which the objects can be destroyed
 * @orphans_work: destroys the orphans
 * @count: how many objects of each kind there are
 * @watermark: the most objects of each kind that there have been
 */
struct bnxt_re_object_list {
	spinlock_t lock; /* Protects @list and the counts; nests inside the command queue's. */
	struct list_head list;
	struct work_struct orphans_work;
	u32 count[BNXT_RE_RES_KINDS];
	u32 watermark[BNXT_RE_RES_KINDS];
};

bool bnxt_re_object_id_fits(const struct bnxt_re_object *object, u32 id);
bool bnxt_re_object_link(struct bnxt_re_object_list *objects, struct bnxt_re_object *object,
			 u32 id);
void bnxt_re_object_unlink(struct bnxt_re_object_list *objects, struct bnxt_re_object *object);
void bnxt_re_count_pd(struct bnxt_re_object_list *objects, int change);

#endif
