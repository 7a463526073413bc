// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Ids, and the objects that events name by them. */

#include <linux/export.h>
#include <linux/slab.h>
#include <linux/wait_bit.h>

#include <libhca/objtable.h>

void hca_ids_init(struct hca_ids *ids, u32 first, u32 last)
{
	ida_init(&ids->ida);
	ids->first = first;
	ids->last = last;
	ids->next = first;
}
EXPORT_SYMBOL_GPL(hca_ids_init);

void hca_ids_exit(struct hca_ids *ids)
{
	ida_destroy(&ids->ida);
}
EXPORT_SYMBOL_GPL(hca_ids_exit);

/* Returns an id, or -ENOMEM. */
int hca_id_alloc(struct hca_ids *ids, gfp_t gfp)
{
	int id = ida_alloc_range(&ids->ida, READ_ONCE(ids->next), ids->last, gfp);

	if (id == -ENOSPC)
		id = ida_alloc_range(&ids->ida, ids->first, ids->last, gfp);
	if (id < 0)
		return -ENOMEM;

	WRITE_ONCE(ids->next, id + 1);
	return id;
}
EXPORT_SYMBOL_GPL(hca_id_alloc);

void hca_id_free(struct hca_ids *ids, u32 id, hca_hold_t hold)
{
	if (!hold)
		ida_free(&ids->ida, id);
}
EXPORT_SYMBOL_GPL(hca_id_free);

/* @first and @last bound the ids that hca_obj_alloc() picks. */
void hca_objtable_init(struct hca_objtable *table, u32 first, u32 last)
{
	xa_init_flags(&table->xa, XA_FLAGS_ALLOC);
	table->limit = XA_LIMIT(first, last);
	table->next = first;
}
EXPORT_SYMBOL_GPL(hca_objtable_init);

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

/* Gives @item an id of the table's choice. Returns NULL if none is left. */
struct hca_obj *hca_obj_alloc(struct hca_objtable *table, void *item)
{
	struct hca_obj *obj = hca_obj_new(item);

	if (obj && xa_alloc_cyclic(&table->xa, &obj->id, obj, table->limit,
				   &table->next, GFP_KERNEL) < 0) {
		kfree(obj);
		return NULL;
	}
	return obj;
}
EXPORT_SYMBOL_GPL(hca_obj_alloc);

/* Enters @item as @id. Returns NULL if that is taken, or memory is short. */
struct hca_obj *hca_obj_alloc_at(struct hca_objtable *table, void *item, u32 id)
{
	struct hca_obj *obj = hca_obj_new(item);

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

/* Uses the address alone: the waiter may have freed @obj already. */
void hca_obj_wake(struct hca_obj *obj)
{
	smp_mb(); /* the count must be zero before the look at the waiters */
	wake_up_var(&obj->refs);
}
EXPORT_SYMBOL_GPL(hca_obj_wake);

/* Undoes hca_obj_publish(), and waits for every reference to go. */
void hca_obj_withdraw(struct hca_obj *obj)
{
	if (refcount_dec_and_test(&obj->refs))
		return;

	wait_var_event(&obj->refs, !refcount_read(&obj->refs));
	smp_acquire__after_ctrl_dep(); /* pairs with hca_obj_put() */
}
EXPORT_SYMBOL_GPL(hca_obj_withdraw);

/* Frees the id of an object that is not published. @obj may be NULL. */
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
			smp_rmb(); /* pairs with the barrier in hca_obj_publish() */
			return obj;
		}
	}
	return NULL;
}

/* Calls @fn, which may sleep, for each published object. */
void hca_objtable_for_each(struct hca_objtable *table, void (*fn)(void *item))
{
	struct hca_obj *obj;

	for (unsigned long id = 0; (obj = hca_obj_get_next(table, &id)); id++) {
		fn(obj->item);
		hca_obj_put(obj);
		cond_resched();
	}
}
EXPORT_SYMBOL_GPL(hca_objtable_for_each);

/**
 * hca_objtable_any() - look for an object
 * @table: where
 * @test: is given each published object, until it returns true
 *
 * Context: may sleep.
 * Return: whether @test has returned true.
 */
bool hca_objtable_any(struct hca_objtable *table, bool (*test)(void *item))
{
	struct hca_obj *obj;
	bool found = false;

	for (unsigned long id = 0; !found && (obj = hca_obj_get_next(table, &id)); id++) {
		found = test(obj->item);
		hca_obj_put(obj);
		cond_resched();
	}
	return found;
}
EXPORT_SYMBOL_GPL(hca_objtable_any);
