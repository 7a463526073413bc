/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Ids, and tables that find the object that an event names. */
#ifndef LIBHCA_OBJTABLE_H
#define LIBHCA_OBJTABLE_H

#include <linux/idr.h>
#include <linux/refcount.h>
#include <linux/xarray.h>

#include <libhca/hold.h>

/**
 * DOC: Ids and object tables
 *
 * Ids are handed out in a cycle, so that a stale key or event is unlikely to name a
 * new object. An id that is freed under a hold is not handed out again for the rest
 * of the device's life.
 *
 * An object gets its entry in a table from hca_obj_alloc(), but lookups find it
 * only from hca_obj_publish() until hca_obj_withdraw(). Its id stays reserved until
 * hca_obj_free().
 */

/**
 * struct hca_ids - an allocator for ids that no event has to look up
 * @ida: the ids that are in use
 * @first: the lowest id
 * @last: the highest id
 * @next: where the search for a free id starts
 */
struct hca_ids {
	struct ida ida;
	u32 first;
	u32 last;
	u32 next;
};

void hca_ids_init(struct hca_ids *ids, u32 first, u32 last);
void hca_ids_exit(struct hca_ids *ids);
int hca_id_alloc(struct hca_ids *ids, gfp_t gfp);
int hca_id_alloc_at(struct hca_ids *ids, u32 id);
void hca_id_free(struct hca_ids *ids, u32 id, hca_hold_t hold);

/**
 * struct hca_obj - an object's entry in a table
 * @item: the object
 * @refs: the references to @item, or zero if it is not published
 * @id: the number by which the adapter knows the object
 * @rcu: frees this entry after a grace period. ib_core frees @item without one,
 *	which is why lookups go through a separate entry.
 *
 * Each event writes @refs, so an entry has a cache line of its own.
 */
struct hca_obj {
	void *item;
	refcount_t refs;
	u32 id;
	struct rcu_head rcu;
} ____cacheline_aligned_in_smp;

/**
 * struct hca_objtable - finds objects by id, without a lock
 * @xa: maps an id to its struct hca_obj
 * @limit: the range from which hca_obj_alloc() picks ids
 * @next: where the search for a free id starts
 */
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

/**
 * hca_obj_publish() - let lookups find an object
 * @obj: the entry of the object, which must be ready to handle events
 *
 * Context: Any context. Takes no lock.
 */
static inline void hca_obj_publish(struct hca_obj *obj)
{
	smp_wmb(); /* Pairs with the barrier in hca_obj_get(). */
	refcount_set(&obj->refs, 1);
}

/**
 * hca_obj_get() - look an object up, and take a reference to it
 * @table: the table
 * @id: the object's id, which need not be valid
 *
 * Context: Any context. Takes the RCU read lock.
 * Return: the object, or NULL if none is published as @id. The caller drops the
 * reference with hca_obj_put().
 */
static inline void *hca_obj_get(struct hca_objtable *table, u32 id)
{
	struct hca_obj *obj;

	guard(rcu)();

	obj = xa_load(&table->xa, id);
	if (!obj)
		return NULL;
	if (!refcount_inc_not_zero(&obj->refs))
		return NULL;

	smp_rmb(); /* Pairs with the barrier in hca_obj_publish(). */
	return obj->item;
}

/**
 * hca_obj_put() - drop the reference that hca_obj_get() has taken
 * @obj: the object's entry
 *
 * Context: Any context.
 */
static inline void hca_obj_put(struct hca_obj *obj)
{
	if (refcount_dec_and_test(&obj->refs))
		hca_obj_wake(obj);
}

#endif
