// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* User contexts, and the features that the kernel and the provider agree on. */

#include <libhca/verbs.h>

#include "bnxt_re.h"
#include "hw/cqe.h"
#include "verbs/context.h"

/**
 * bnxt_re_context_db_page() - get the doorbell page for the objects of a verb's caller
 * @uctx: the caller's context, or NULL for the kernel
 *
 * Doorbell pages are few. A context takes one only when it first needs it, so that
 * merely opening the device always works.
 *
 * Context: May sleep. Takes the context's lock.
 * Return: The page's number, or an errno.
 */
int bnxt_re_context_db_page(struct bnxt_re_ucontext *uctx)
{
	struct bnxt_re_map *map;

	if (!uctx)
		return 0;

	guard(mutex)(&uctx->lock);

	if (!uctx->doorbells) {
		map = bnxt_re_map_new(&uctx->ibucontext, BNXT_RE_MAP_DOORBELL, NULL);
		if (IS_ERR(map))
			return PTR_ERR(map);
		uctx->doorbells = map;
	}
	return uctx->doorbells->db_page;
}

/**
 * bnxt_re_ring_entries() - size a ring as its owner does
 * @uctx: the owner's context, or NULL for the kernel
 * @entries: how many entries the ring needs
 *
 * A provider that rounds up does so even beyond the adapter's limit, except for a CQ.
 * The caller has to refuse such a ring, because both sides must agree on its size.
 *
 * Context: Any.
 * Return: @entries, or the next power of two for a provider that rounds up.
 */
u32 bnxt_re_ring_entries(struct bnxt_re_ucontext *uctx, u32 entries)
{
	if (!uctx || uctx->any_depth)
		return entries;
	return roundup_pow_of_two(entries);
}

/* The provider offers features in its request, and the response says which ones are used. */
static u64 bnxt_re_context_features(struct bnxt_re_dev *dev, u64 offered)
{
	u64 features = BNXT_RE_UCNTX_CMASK_HAVE_CCTX | BNXT_RE_UCNTX_CMASK_TOGGLE_MEM_UOBJ_SUPPORT;

	if (offered & BNXT_RE_COMP_MASK_REQ_UCNTX_POW2_SUPPORT)
		features |= BNXT_RE_UCNTX_CMASK_POW2_DISABLED;
	if (offered & BNXT_RE_COMP_MASK_REQ_UCNTX_VAR_WQE_SUPPORT)
		features |= BNXT_RE_UCNTX_CMASK_HAVE_MODE;
	if (dev->caps.push)
		features |= BNXT_RE_UCNTX_CMASK_WC_DPI_ENABLED;
	if (dev->pacing.page)
		features |= BNXT_RE_UCNTX_CMASK_DBR_PACING_ENABLED;
	if (dev->caps.msn_table)
		features |= BNXT_RE_UCNTX_CMASK_MSN_TABLE_ENABLED;
	if (dev->caps.max_rate)
		features |= BNXT_RE_UCNTX_CMASK_QP_RATE_LIMIT_ENABLED;
	return features;
}

static int bnxt_re_alloc_ucontext(struct ib_ucontext *ibucontext, struct ib_udata *udata)
{
	struct bnxt_re_ucontext *uctx = to_bnxt_re_ucontext(ibucontext);
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibucontext->device);
	struct bnxt_re_uctx_resp resp = {
		.dev_id = dev->en->pdev->devfn,
		.max_qp = dev->caps.qps,
		.pg_size = PAGE_SIZE,
		.cqe_sz = sizeof(struct bnxt_re_cqe),
		.max_cqd = dev->caps.cq_depth,
		.chip_id0 = dev->en->chip,
	};
	struct bnxt_re_uctx_req req = {};
	int err;

	/* The oldest providers send no request. */
	if (udata->inlen) {
		err = ib_copy_validate_udata_in(udata, req, comp_mask);
		if (err)
			return err;
	}

	resp.comp_mask = bnxt_re_context_features(dev, req.comp_mask);
	uctx->any_depth = resp.comp_mask & BNXT_RE_UCNTX_CMASK_POW2_DISABLED;
	uctx->variable_wqes = resp.comp_mask & BNXT_RE_UCNTX_CMASK_HAVE_MODE &&
			      dev->gen == BNXT_RE_P7;
	if (uctx->variable_wqes)
		resp.mode = BNXT_QPLIB_WQE_MODE_VARIABLE;
	mutex_init(&uctx->lock);

	err = ib_respond_udata(udata, resp);
	if (err)
		return err;

	uctx->shared = bnxt_re_map_new(ibucontext, BNXT_RE_MAP_SHARED, NULL);
	return PTR_ERR_OR_ZERO(uctx->shared);
}

static void bnxt_re_dealloc_ucontext(struct ib_ucontext *ibucontext)
{
	struct bnxt_re_ucontext *uctx = to_bnxt_re_ucontext(ibucontext);

	bnxt_re_map_remove(uctx->doorbells);
	bnxt_re_map_remove(uctx->shared);
}

const struct ib_device_ops bnxt_re_context_ops = {
	.alloc_ucontext = bnxt_re_alloc_ucontext,
	.dealloc_ucontext = bnxt_re_dealloc_ucontext,
	.disassociate_ucontext = hca_disassociate_ucontext,
	INIT_RDMA_OBJ_SIZE(ib_ucontext, bnxt_re_ucontext, ibucontext),
};
