// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Allocates ids, and keeps the tables that find an object by its id. */

#include <linux/export.h>
#include <linux/slab.h>
#include <linux/wait_bit.h>

#include <libhca/objtable.h>

/**
 * hca_ids_init() - set up an allocator of ids
 * @ids: the allocator
 * @first: the lowest id
 * @last: the highest id
 *
 * Context: Any context.
 */
void hca_ids_init(struct hca_ids *ids, u32 first, u32 last)
{
	ida_init(&ids->ida);
	ids->first = first;
	ids->last = last;
	ids->next = first;
}
EXPORT_SYMBOL_GPL(hca_ids_init);

/**
 * hca_ids_exit() - undo hca_ids_init(), and free every id that is left
 * @ids: the allocator
 *
 * Context: Any context.
 */
void hca_ids_exit(struct hca_ids *ids)
{
	ida_destroy(&ids->ida);
}
EXPORT_SYMBOL_GPL(hca_ids_exit);

/**
 * hca_id_alloc() - allocate the next free id
 * @ids: the allocator
 * @gfp: the flags for allocating memory
 *
 * Context: Any context. May sleep if @gfp allows it. Needs no lock.
 * Return: the id, or -ENOMEM if none is free or memory is short.
 */
int hca_id_alloc(struct hca_ids *ids, gfp_t gfp)
{
	int id;

	id = ida_alloc_range(&ids->ida, READ_ONCE(ids->next), ids->last, gfp);
	if (id == -ENOSPC)
		id = ida_alloc_range(&ids->ida, ids->first, ids->last, gfp);
	if (id < 0)
		return -ENOMEM;

	WRITE_ONCE(ids->next, id + 1);
	return id;
}
EXPORT_SYMBOL_GPL(hca_id_alloc);

/**
 * hca_id_alloc_at() - allocate one particular id
 * @ids: the allocator
 * @id: an id that hca_id_alloc() has given before
 *
 * Context: Process context. May sleep. Needs no lock.
 * Return: @id, or -ENOMEM if it is in use or held, or memory is short.
 */
int hca_id_alloc_at(struct hca_ids *ids, u32 id)
{
	int got;

	got = ida_alloc_range(&ids->ida, id, id, GFP_KERNEL);
	return got < 0 ? -ENOMEM : got;
}
EXPORT_SYMBOL_GPL(hca_id_alloc_at);

/**
 * hca_id_free() - undo hca_id_alloc()
 * @ids: the allocator
 * @id: the id
 * @hold: the adapter's hold on the object. A held id stays reserved until
 *	hca_ids_exit().
 *
 * Context: Any context. Needs no lock.
 */
void hca_id_free(struct hca_ids *ids, u32 id, hca_hold_t hold)
{
	if (!hold)
		ida_free(&ids->ida, id);
}
EXPORT_SYMBOL_GPL(hca_id_free);

/**
 * hca_objtable_init() - set up an empty table
 * @table: the table
 * @first: the lowest id that hca_obj_alloc() picks
 * @last: the highest id that hca_obj_alloc() picks
 *
 * Context: Any context.
 */
void hca_objtable_init(struct hca_objtable *table, u32 first, u32 last)
{
	xa_init_flags(&table->xa, XA_FLAGS_ALLOC);
	table->limit = XA_LIMIT(first, last);
	table->next = first;
}
EXPORT_SYMBOL_GPL(hca_objtable_init);

/**
 * hca_objtable_exit() - undo hca_objtable_init(), and free the entries of held ids
 * @table: the table, in which no object is published
 *
 * Context: Process context. Takes the table's lock.
 */
void hca_objtable_exit(struct hca_objtable *table)
{
	struct hca_obj *obj;
	unsigned long id;

	xa_for_each(&table->xa, id, obj)
		hca_obj_free(table, obj, HCA_RELEASED);
}
EXPORT_SYMBOL_GPL(hca_objtable_exit);

static struct hca_obj *hca_obj_new(void *item)
{
	struct hca_obj *obj = kzalloc_obj(*obj);

	if (obj)
		obj->item = item;
	return obj;
}

/**
 * hca_obj_alloc() - enter an object in a table, under an id that the table picks
 * @table: the table
 * @item: the object, which is not published yet
 *
 * Context: Process context. May sleep. Takes the table's lock.
 * Return: the entry, or NULL if no id is free or memory is short.
 */
struct hca_obj *hca_obj_alloc(struct hca_objtable *table, void *item)
{
	struct hca_obj *obj;
	int ret;

	obj = hca_obj_new(item);
	if (!obj)
		return NULL;

	ret = xa_alloc_cyclic(&table->xa, &obj->id, obj, table->limit, &table->next,
			      GFP_KERNEL);
	if (ret < 0) {
		kfree(obj);
		return NULL;
	}
	return obj;
}
EXPORT_SYMBOL_GPL(hca_obj_alloc);

/**
 * hca_obj_alloc_at() - enter an object in a table, under a given id
 * @table: the table
 * @item: the object, which is not published yet
 * @id: the id
 *
 * Context: Process context. May sleep. Takes the table's lock.
 * Return: the entry, or NULL if @id is taken or memory is short.
 */
struct hca_obj *hca_obj_alloc_at(struct hca_objtable *table, void *item, u32 id)
{
	struct hca_obj *obj;

	obj = hca_obj_new(item);
	if (!obj)
		return NULL;

	obj->id = id;
	if (xa_insert(&table->xa, id, obj, GFP_KERNEL)) {
		kfree(obj);
		return NULL;
	}
	return obj;
}
EXPORT_SYMBOL_GPL(hca_obj_alloc_at);

/**
 * hca_obj_wake() - wake hca_obj_withdraw(); the slow path of hca_obj_put()
 * @obj: the entry whose last reference has gone. Only its address is used, because
 *	the waiter may have freed it already.
 *
 * Context: Any context.
 */
void hca_obj_wake(struct hca_obj *obj)
{
	smp_mb(); /* The count must be zero before wake_up_var() looks for waiters. */
	wake_up_var(&obj->refs);
}
EXPORT_SYMBOL_GPL(hca_obj_wake);

/**
 * hca_obj_withdraw() - undo hca_obj_publish(), and wait for every reference to go
 * @obj: the object's entry
 *
 * Once this returns, no event handler uses the object, and no lookup finds it.
 *
 * Context: Process context. May sleep. The caller holds no lock that a holder of a
 * reference may take.
 */
void hca_obj_withdraw(struct hca_obj *obj)
{
	if (refcount_dec_and_test(&obj->refs))
		return;

	wait_var_event(&obj->refs, !refcount_read(&obj->refs));
	smp_acquire__after_ctrl_dep(); /* Pairs with hca_obj_put(). */
}
EXPORT_SYMBOL_GPL(hca_obj_withdraw);

/**
 * hca_obj_free() - free an object's entry and its id
 * @table: the table
 * @obj: the entry, which is not published, or NULL
 * @hold: the adapter's hold on the object. A held id stays reserved until
 *	hca_objtable_exit().
 *
 * Context: Process context. Takes the table's lock.
 */
void hca_obj_free(struct hca_objtable *table, struct hca_obj *obj, hca_hold_t hold)
{
	if (!obj || hold)
		return;

	xa_erase(&table->xa, obj->id);
	kfree_rcu(obj, rcu);
}
EXPORT_SYMBOL_GPL(hca_obj_free);

/* Returns the next published object from *@id on, with a reference, or NULL. */
static struct hca_obj *hca_obj_get_next(struct hca_objtable *table, unsigned long *id)
{
	struct hca_obj *obj;

	guard(rcu)();

	xa_for_each_start(&table->xa, *id, obj, *id) {
		if (refcount_inc_not_zero(&obj->refs)) {
			smp_rmb(); /* Pairs with the barrier in hca_obj_publish(). */
			return obj;
		}
	}
	return NULL;
}

/**
 * hca_objtable_for_each() - call a function for each published object
 * @table: the table
 * @fn: is given each object, with a reference held and no lock. It may sleep.
 *
 * Context: Process context. May sleep.
 */
void hca_objtable_for_each(struct hca_objtable *table, void (*fn)(void *item))
{
	might_sleep();

	for (unsigned long id = 0; ; id++) {
		struct hca_obj *obj = hca_obj_get_next(table, &id);

		if (!obj)
			return;

		fn(obj->item);
		hca_obj_put(obj);
		cond_resched();
	}
}
EXPORT_SYMBOL_GPL(hca_objtable_for_each);

/**
 * hca_objtable_any() - tell whether any published object passes a test
 * @table: the table
 * @test: is given each object, with a reference held and no lock, until it returns
 *	true. It may sleep.
 *
 * Context: Process context. May sleep.
 * Return: whether @test has returned true.
 */
bool hca_objtable_any(struct hca_objtable *table, bool (*test)(void *item))
{
	bool found = false;

	might_sleep();

	for (unsigned long id = 0; !found; id++) {
		struct hca_obj *obj = hca_obj_get_next(table, &id);

		if (!obj)
			break;

		found = test(obj->item);
		hca_obj_put(obj);
		cond_resched();
	}
	return found;
}
EXPORT_SYMBOL_GPL(hca_objtable_any);
