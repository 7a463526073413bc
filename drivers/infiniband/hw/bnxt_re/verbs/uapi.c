// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The driver's own uverbs methods, by which the provider asks for pages. */

#include <rdma/uverbs_std_types.h>
#include <rdma/uverbs_types.h>

#include "verbs/cq.h"
#include "verbs/dbr.h"
#include "verbs/srq.h"
#include "verbs/uapi.h"

#define UVERBS_MODULE_NAME bnxt_re
#include <rdma/uverbs_named_ioctl.h>

/* A context has at most one write-combined page. */
static struct bnxt_re_map *bnxt_re_push_page(struct bnxt_re_ucontext *uctx)
{
	struct bnxt_re_map *map;

	guard(mutex)(&uctx->lock);

	if (uctx->push)
		return ERR_PTR(-EEXIST);

	map = bnxt_re_map_new(&uctx->ibucontext, BNXT_RE_MAP_PUSH, NULL);
	if (!IS_ERR(map))
		uctx->push = map;
	return map;
}

static struct bnxt_re_map *bnxt_re_page_of_type(struct bnxt_re_ucontext *uctx,
						enum bnxt_re_alloc_page_type type)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(uctx->ibucontext.device);

	if (type == BNXT_RE_ALLOC_WC_PAGE && dev->caps.push)
		return bnxt_re_push_page(uctx);
	if (type == BNXT_RE_ALLOC_DBR_BAR_PAGE && dev->pacing.page)
		return bnxt_re_map_new(&uctx->ibucontext, BNXT_RE_MAP_FIFO, NULL);
	if (type == BNXT_RE_ALLOC_DBR_PAGE && dev->pacing.page)
		return bnxt_re_map_new(&uctx->ibucontext, BNXT_RE_MAP_READ_ONLY, dev->pacing.page);
	return ERR_PTR(-EOPNOTSUPP);
}

static int bnxt_re_put_u32(struct uverbs_attr_bundle *attrs, u16 id, u32 value)
{
	return uverbs_copy_to(attrs, id, &value, sizeof(value));
}

static int bnxt_re_put_u64(struct uverbs_attr_bundle *attrs, u16 id, u64 value)
{
	return uverbs_copy_to(attrs, id, &value, sizeof(value));
}

static int UVERBS_HANDLER(BNXT_RE_METHOD_ALLOC_PAGE)(struct uverbs_attr_bundle *attrs)
{
	struct ib_uobject *uobj = uverbs_attr_get_uobject(attrs, BNXT_RE_ALLOC_PAGE_HANDLE);
	enum bnxt_re_alloc_page_type type;
	struct bnxt_re_map *map;
	int err;

	err = uverbs_get_const(&type, attrs, BNXT_RE_ALLOC_PAGE_TYPE);
	if (err)
		return err;

	map = bnxt_re_page_of_type(to_bnxt_re_ucontext(attrs->context), type);
	if (IS_ERR(map))
		return PTR_ERR(map);

	uobj->object = map;
	uverbs_finalize_uobj_create(attrs, BNXT_RE_ALLOC_PAGE_HANDLE);

	err = bnxt_re_put_u32(attrs, BNXT_RE_ALLOC_PAGE_DPI, map->db_page);
	if (err)
		return err;

	err = bnxt_re_put_u32(attrs, BNXT_RE_ALLOC_PAGE_MMAP_LENGTH, PAGE_SIZE);
	if (err)
		return err;

	return bnxt_re_put_u64(attrs, BNXT_RE_ALLOC_PAGE_MMAP_OFFSET,
			       rdma_user_mmap_get_offset(&map->entry));
}

static int bnxt_re_page_release(struct ib_uobject *uobj, enum rdma_remove_reason why,
				struct uverbs_attr_bundle *attrs)
{
	struct bnxt_re_map *map = uobj->object;
	struct bnxt_re_ucontext *uctx = to_bnxt_re_ucontext(map->entry.ucontext);

	scoped_guard(mutex, &uctx->lock)
		if (uctx->push == map)
			uctx->push = NULL;
	bnxt_re_map_remove(map);
	return 0;
}

/* The provider calls this when it has found the doorbell FIFO far too full. */
static int UVERBS_HANDLER(BNXT_RE_METHOD_NOTIFY_DRV)(struct uverbs_attr_bundle *attrs)
{
	struct ib_ucontext *ibucontext = ib_uverbs_get_ucontext(attrs);

	if (IS_ERR(ibucontext))
		return PTR_ERR(ibucontext);

	bnxt_re_pacing_alert(to_bnxt_re_dev(ibucontext->device));
	return 0;
}

/* Returns the mmap offset of a source's toggle page; 0 if it has none or is another context's. */
static u64 bnxt_re_toggle_offset(struct ib_ucontext *ibucontext, struct bnxt_re_source *source)
{
	if (!source->map || source->map->entry.ucontext != ibucontext)
		return 0;
	return rdma_user_mmap_get_offset(&source->map->entry);
}

static int bnxt_re_toggle_by_id(struct uverbs_attr_bundle *attrs, u64 *offset)
{
	enum bnxt_re_get_toggle_mem_type type;
	struct bnxt_re_source *source;
	u32 id;
	int err;

	err = uverbs_get_const(&type, attrs, BNXT_RE_TOGGLE_MEM_TYPE);
	if (err)
		return err;

	err = uverbs_copy_from(&id, attrs, BNXT_RE_TOGGLE_MEM_RES_ID);
	if (err)
		return err;
	if (type != BNXT_RE_CQ_TOGGLE_MEM && type != BNXT_RE_SRQ_TOGGLE_MEM)
		return -EOPNOTSUPP;

	source = bnxt_re_source_get(to_bnxt_re_dev(attrs->context->device),
				    type == BNXT_RE_SRQ_TOGGLE_MEM, id);
	if (!source)
		return -EINVAL;

	*offset = bnxt_re_toggle_offset(attrs->context, source);
	hca_obj_put(source->obj);
	return 0;
}

static int UVERBS_HANDLER(BNXT_RE_METHOD_GET_TOGGLE_MEM)(struct uverbs_attr_bundle *attrs)
{
	struct ib_srq *srq = uverbs_attr_get_obj(attrs, BNXT_RE_TOGGLE_MEM_SRQ_HANDLE);
	struct ib_cq *cq = uverbs_attr_get_obj(attrs, BNXT_RE_TOGGLE_MEM_CQ_HANDLE);
	int err = 0;
	u64 offset;

	if (!IS_ERR(cq))
		offset = bnxt_re_toggle_offset(attrs->context, &to_bnxt_re_cq(cq)->source);
	else if (!IS_ERR(srq))
		offset = bnxt_re_toggle_offset(attrs->context, &to_bnxt_re_srq(srq)->source);
	else
		err = bnxt_re_toggle_by_id(attrs, &offset);
	if (err)
		return err;
	if (!offset)
		return -EINVAL;

	/* The provider never releases this handle, so it holds nothing. */
	uverbs_attr_get_uobject(attrs, BNXT_RE_TOGGLE_MEM_HANDLE)->object = attrs->context;

	err = bnxt_re_put_u64(attrs, BNXT_RE_TOGGLE_MEM_MMAP_PAGE, offset);
	if (err)
		return err;

	err = bnxt_re_put_u32(attrs, BNXT_RE_TOGGLE_MEM_MMAP_OFFSET, 0);
	if (err)
		return err;

	return bnxt_re_put_u32(attrs, BNXT_RE_TOGGLE_MEM_MMAP_LENGTH, PAGE_SIZE);
}

static int bnxt_re_toggle_release(struct ib_uobject *uobj, enum rdma_remove_reason why,
				  struct uverbs_attr_bundle *attrs)
{
	return 0;
}

#define BNXT_RE_OUT(id, type) UVERBS_ATTR_PTR_OUT(id, UVERBS_ATTR_TYPE(type), UA_MANDATORY)
#define BNXT_RE_HANDLE(id, object, access) \
	UVERBS_ATTR_IDR(id, BNXT_RE_OBJECT_##object, UVERBS_ACCESS_##access, UA_MANDATORY)

DECLARE_UVERBS_NAMED_METHOD(BNXT_RE_METHOD_ALLOC_PAGE,
			    BNXT_RE_HANDLE(BNXT_RE_ALLOC_PAGE_HANDLE, ALLOC_PAGE, NEW),
			    UVERBS_ATTR_CONST_IN(BNXT_RE_ALLOC_PAGE_TYPE,
						 enum bnxt_re_alloc_page_type, UA_MANDATORY),
			    BNXT_RE_OUT(BNXT_RE_ALLOC_PAGE_DPI, u32),
			    BNXT_RE_OUT(BNXT_RE_ALLOC_PAGE_MMAP_OFFSET, u64),
			    BNXT_RE_OUT(BNXT_RE_ALLOC_PAGE_MMAP_LENGTH, u32));
DECLARE_UVERBS_NAMED_METHOD_DESTROY(BNXT_RE_METHOD_DESTROY_PAGE,
				    BNXT_RE_HANDLE(BNXT_RE_DESTROY_PAGE_HANDLE,
						   ALLOC_PAGE, DESTROY));
DECLARE_UVERBS_NAMED_OBJECT(BNXT_RE_OBJECT_ALLOC_PAGE,
			    UVERBS_TYPE_ALLOC_IDR(bnxt_re_page_release),
			    &UVERBS_METHOD(BNXT_RE_METHOD_ALLOC_PAGE),
			    &UVERBS_METHOD(BNXT_RE_METHOD_DESTROY_PAGE));

DECLARE_UVERBS_NAMED_METHOD(BNXT_RE_METHOD_GET_TOGGLE_MEM,
			    BNXT_RE_HANDLE(BNXT_RE_TOGGLE_MEM_HANDLE, GET_TOGGLE_MEM, NEW),
			    UVERBS_ATTR_CONST_IN(BNXT_RE_TOGGLE_MEM_TYPE,
						 enum bnxt_re_get_toggle_mem_type,
						 UA_OPTIONAL),
			    UVERBS_ATTR_PTR_IN(BNXT_RE_TOGGLE_MEM_RES_ID,
					       UVERBS_ATTR_TYPE(u32), UA_OPTIONAL),
			    UVERBS_ATTR_IDR(BNXT_RE_TOGGLE_MEM_CQ_HANDLE, UVERBS_OBJECT_CQ,
					    UVERBS_ACCESS_READ, UA_OPTIONAL),
			    UVERBS_ATTR_IDR(BNXT_RE_TOGGLE_MEM_SRQ_HANDLE, UVERBS_OBJECT_SRQ,
					    UVERBS_ACCESS_READ, UA_OPTIONAL),
			    BNXT_RE_OUT(BNXT_RE_TOGGLE_MEM_MMAP_PAGE, u64),
			    BNXT_RE_OUT(BNXT_RE_TOGGLE_MEM_MMAP_OFFSET, u32),
			    BNXT_RE_OUT(BNXT_RE_TOGGLE_MEM_MMAP_LENGTH, u32));
DECLARE_UVERBS_NAMED_METHOD_DESTROY(BNXT_RE_METHOD_RELEASE_TOGGLE_MEM,
				    BNXT_RE_HANDLE(BNXT_RE_RELEASE_TOGGLE_MEM_HANDLE,
						   GET_TOGGLE_MEM, DESTROY));
DECLARE_UVERBS_NAMED_OBJECT(BNXT_RE_OBJECT_GET_TOGGLE_MEM,
			    UVERBS_TYPE_ALLOC_IDR(bnxt_re_toggle_release),
			    &UVERBS_METHOD(BNXT_RE_METHOD_GET_TOGGLE_MEM),
			    &UVERBS_METHOD(BNXT_RE_METHOD_RELEASE_TOGGLE_MEM));

DECLARE_UVERBS_NAMED_METHOD(BNXT_RE_METHOD_NOTIFY_DRV);
DECLARE_UVERBS_GLOBAL_METHODS(BNXT_RE_OBJECT_NOTIFY_DRV,
			      &UVERBS_METHOD(BNXT_RE_METHOD_NOTIFY_DRV));

const struct uapi_definition bnxt_re_uapi[] = {
	UAPI_DEF_CHAIN_OBJ_TREE_NAMED(BNXT_RE_OBJECT_ALLOC_PAGE),
	UAPI_DEF_CHAIN_OBJ_TREE_NAMED(BNXT_RE_OBJECT_GET_TOGGLE_MEM),
	UAPI_DEF_CHAIN_OBJ_TREE_NAMED(BNXT_RE_OBJECT_NOTIFY_DRV),
	UAPI_DEF_CHAIN(bnxt_re_dbr_uapi),
	{}
};
