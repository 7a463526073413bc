/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef LIBHCA_OBJTABLE_H
#define LIBHCA_OBJTABLE_H

#include <linux/idr.h>
#include <linux/refcount.h>
#include <linux/xarray.h>

#include <libhca/hold.h>

/*
 * Ids are handed out in a cycle, so that a stale key or event is unlikely to
 * name a new object. An id freed under a hold is never handed out again.
 */

/* Ids alone; usable in any context. */
struct hca_ids {
	struct ida ida;
	u32 first;
	u32 last;
	u32 next;
};

void hca_ids_init(struct hca_ids *ids, u32 first, u32 last);
void hca_ids_exit(struct hca_ids *ids);
int hca_id_alloc(struct hca_ids *ids, gfp_t gfp);
void hca_id_free(struct hca_ids *ids, u32 id, hca_hold_t hold);

/**
 * struct hca_obj - an object's entry in a table
 * @item: the object
 * @refs: zero unless published
 * @id: the adapter's name for it
 * @rcu: ib_core frees objects without a grace period, so lookups go through
 *	 this entry, which has one
 */
struct hca_obj {
	void *item;
	refcount_t refs;
	u32 id;
	struct rcu_head rcu;
};

/* Finds objects by id for events, without a lock. */
struct hca_objtable {
	struct xarray xa;
	struct xa_limit limit;
	u32 next;
};

void hca_objtable_init(struct hca_objtable *table, u32 first, u32 last);
void hca_objtable_exit(struct hca_objtable *table);
struct hca_obj *hca_obj_alloc(struct hca_objtable *table, void *item);
struct hca_obj *hca_obj_alloc_at(struct hca_objtable *table, void *item, u32 id);
void hca_obj_withdraw(struct hca_obj *obj);
void hca_obj_free(struct hca_objtable *table, struct hca_obj *obj, hca_hold_t hold);
void hca_obj_wake(struct hca_obj *obj);
bool hca_objtable_any(struct hca_objtable *table, bool (*test)(void *item));
void hca_objtable_for_each(struct hca_objtable *table, void (*fn)(void *item));

/* Lets lookups find the object, which must be ready for events. */
static inline void hca_obj_publish(struct hca_obj *obj)
{
	smp_wmb(); /* pairs with the barrier in hca_obj_get() */
	refcount_set(&obj->refs, 1);
}

/* Returns the published object called @id, with a reference, or NULL. */
static inline void *hca_obj_get(struct hca_objtable *table, u32 id)
{
	struct hca_obj *obj;

	guard(rcu)();

	obj = xa_load(&table->xa, id);
	if (!obj || !refcount_inc_not_zero(&obj->refs))
		return NULL;

	smp_rmb(); /* pairs with the barrier in hca_obj_publish() */
	return obj->item;
}

static inline void hca_obj_put(struct hca_obj *obj)
{
	if (refcount_dec_and_test(&obj->refs))
		hca_obj_wake(obj);
}

#endif
