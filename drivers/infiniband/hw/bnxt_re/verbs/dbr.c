// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Doorbell regions: further doorbell pages, for a program that drives its QPs
 * itself and wants one for each thread, or for another device to ring.
 */

#include <rdma/uverbs_std_types.h>
#include <rdma/uverbs_types.h>

#include "bnxt_re.h"
#include "verbs/context.h"
#include "verbs/dbr.h"

#define UVERBS_MODULE_NAME bnxt_re
#include <rdma/uverbs_named_ioctl.h>

/**
 * bnxt_re_dbr_get() - take the doorbell region that a request for a QP names
 * @attrs: the attributes of the create_qp call
 *
 * Context: Any.
 * Return: The region, which cannot be freed until bnxt_re_dbr_put(); or NULL.
 */
struct bnxt_re_map *bnxt_re_dbr_get(struct uverbs_attr_bundle *attrs)
{
	struct bnxt_re_map *map = uverbs_attr_get_obj(attrs, BNXT_RE_CREATE_QP_ATTR_DBR_HANDLE);

	if (IS_ERR(map))
		return NULL;

	atomic_inc(&map->qps);
	return map;
}

/**
 * bnxt_re_dbr_put() - undo bnxt_re_dbr_get()
 * @map: the region, or NULL
 *
 * Context: Any.
 */
void bnxt_re_dbr_put(struct bnxt_re_map *map)
{
	if (map)
		atomic_dec_return_release(&map->qps);
}

static int bnxt_re_dbr_describe(struct bnxt_re_ucontext *uctx, u32 db_page,
				struct uverbs_attr_bundle *attrs, u16 id)
{
	const struct bnxt_re_db_region region = { .dpi = db_page };

	WRITE_ONCE(uctx->uses_dbr, true);
	return uverbs_copy_to_struct_or_zero(attrs, id, &region, sizeof(region));
}

static int UVERBS_HANDLER(BNXT_RE_METHOD_DBR_ALLOC)(struct uverbs_attr_bundle *attrs)
{
	struct bnxt_re_ucontext *uctx = to_bnxt_re_ucontext(attrs->context);
	struct bnxt_re_map *map;
	u64 offset;
	int err;

	map = bnxt_re_map_new(attrs->context, BNXT_RE_MAP_DOORBELL, NULL);
	if (IS_ERR(map))
		return PTR_ERR(map);

	uverbs_attr_get_uobject(attrs, BNXT_RE_ALLOC_DBR_HANDLE)->object = map;
	uverbs_finalize_uobj_create(attrs, BNXT_RE_ALLOC_DBR_HANDLE);

	err = bnxt_re_dbr_describe(uctx, map->db_page, attrs, BNXT_RE_ALLOC_DBR_ATTR);
	if (err)
		return err;

	offset = rdma_user_mmap_get_offset(&map->entry);
	return uverbs_copy_to(attrs, BNXT_RE_ALLOC_DBR_OFFSET, &offset, sizeof(offset));
}

/* A region stays while QPs use it. When a context ends, ib_core tries again after the QPs. */
static int bnxt_re_dbr_release(struct ib_uobject *uobj, enum rdma_remove_reason why,
			       struct uverbs_attr_bundle *attrs)
{
	struct bnxt_re_map *map = uobj->object;

	if (atomic_read_acquire(&map->qps))
		return -EBUSY;

	bnxt_re_map_remove(map);
	return 0;
}

static int UVERBS_HANDLER(BNXT_RE_METHOD_GET_DEFAULT_DBR)(struct uverbs_attr_bundle *attrs)
{
	struct ib_ucontext *ibucontext = ib_uverbs_get_ucontext(attrs);
	int db_page;

	if (IS_ERR(ibucontext))
		return PTR_ERR(ibucontext);

	db_page = bnxt_re_context_db_page(to_bnxt_re_ucontext(ibucontext));
	if (db_page < 0)
		return db_page;
	return bnxt_re_dbr_describe(to_bnxt_re_ucontext(ibucontext), db_page, attrs,
				    BNXT_RE_DEFAULT_DBR_ATTR);
}

#define BNXT_RE_DBR_OUT(id) \
	UVERBS_ATTR_PTR_OUT(id, UVERBS_ATTR_STRUCT(struct bnxt_re_db_region, reserved2), \
			    UA_MANDATORY)
#define BNXT_RE_DBR(id, access, need) \
	UVERBS_ATTR_IDR(id, BNXT_RE_OBJECT_DBR, UVERBS_ACCESS_##access, UA_##need)

DECLARE_UVERBS_NAMED_METHOD(BNXT_RE_METHOD_DBR_ALLOC,
			    BNXT_RE_DBR(BNXT_RE_ALLOC_DBR_HANDLE, NEW, MANDATORY),
			    BNXT_RE_DBR_OUT(BNXT_RE_ALLOC_DBR_ATTR),
			    UVERBS_ATTR_PTR_OUT(BNXT_RE_ALLOC_DBR_OFFSET,
						UVERBS_ATTR_TYPE(u64), UA_MANDATORY));
DECLARE_UVERBS_NAMED_METHOD_DESTROY(BNXT_RE_METHOD_DBR_FREE,
				    BNXT_RE_DBR(BNXT_RE_FREE_DBR_HANDLE, DESTROY, MANDATORY));
DECLARE_UVERBS_NAMED_OBJECT(BNXT_RE_OBJECT_DBR,
			    UVERBS_TYPE_ALLOC_IDR(bnxt_re_dbr_release),
			    &UVERBS_METHOD(BNXT_RE_METHOD_DBR_ALLOC),
			    &UVERBS_METHOD(BNXT_RE_METHOD_DBR_FREE));

DECLARE_UVERBS_NAMED_METHOD(BNXT_RE_METHOD_GET_DEFAULT_DBR,
			    BNXT_RE_DBR_OUT(BNXT_RE_DEFAULT_DBR_ATTR));
DECLARE_UVERBS_GLOBAL_METHODS(BNXT_RE_OBJECT_DEFAULT_DBR,
			      &UVERBS_METHOD(BNXT_RE_METHOD_GET_DEFAULT_DBR));

ADD_UVERBS_ATTRIBUTES_SIMPLE(bnxt_re_qp_with_dbr, UVERBS_OBJECT_QP, UVERBS_METHOD_QP_CREATE,
			     BNXT_RE_DBR(BNXT_RE_CREATE_QP_ATTR_DBR_HANDLE, READ, OPTIONAL));

const struct uapi_definition bnxt_re_dbr_uapi[] = {
	UAPI_DEF_CHAIN_OBJ_TREE_NAMED(BNXT_RE_OBJECT_DBR),
	UAPI_DEF_CHAIN_OBJ_TREE_NAMED(BNXT_RE_OBJECT_DEFAULT_DBR),
	UAPI_DEF_CHAIN_OBJ_TREE(UVERBS_OBJECT_QP, &bnxt_re_qp_with_dbr),
	{}
};
