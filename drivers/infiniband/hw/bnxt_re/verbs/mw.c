// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Memory windows. The kernel only allocates their keys: the user binds and
 * invalidates them by work requests, which the adapter checks.
 */

#include <rdma/uverbs_ioctl.h>

#include "verbs/key.h"
#include "verbs/mw.h"
#include "verbs/pd.h"

struct bnxt_re_mw {
	struct ib_mw ibmw;
	struct bnxt_re_object hw;
};

static struct bnxt_re_mw *to_bnxt_re_mw(struct ib_mw *ibmw)
{
	return container_of(ibmw, struct bnxt_re_mw, ibmw);
}

static int bnxt_re_alloc_mw(struct ib_mw *ibmw, struct ib_udata *udata)
{
	struct bnxt_re_pd *pd = to_bnxt_re_pd(ibmw->pd);
	struct bnxt_re_mw *mw = to_bnxt_re_mw(ibmw);
	u8 flags = 0;
	int err;

	err = ib_no_udata_io(udata);
	if (err)
		return err;

	mw->hw.key_kind = BNXT_RE_KEY_WINDOW;
	if (ibmw->type == IB_MW_TYPE_2) {
		mw->hw.key_kind = BNXT_RE_KEY_WINDOW_2B;
		flags = BNXT_RE_KEY_RENEWABLE;
	}

	guard(mutex)(&pd->windows_lock);

	err = bnxt_re_key_alloc(ibmw->pd, &mw->hw, flags);
	if (err)
		return err;

	ibmw->rkey = mw->hw.id;
	pd->windows++;
	return 0;
}

static int bnxt_re_dealloc_mw(struct ib_mw *ibmw)
{
	struct bnxt_re_pd *pd = to_bnxt_re_pd(ibmw->pd);

	guard(mutex)(&pd->windows_lock);

	bnxt_re_key_free(ibmw->pd, &to_bnxt_re_mw(ibmw)->hw);
	pd->windows--;
	return 0;
}

const struct ib_device_ops bnxt_re_mw_ops = {
	.alloc_mw = bnxt_re_alloc_mw,
	.dealloc_mw = bnxt_re_dealloc_mw,
	INIT_RDMA_OBJ_SIZE(ib_mw, bnxt_re_mw, ibmw),
};
