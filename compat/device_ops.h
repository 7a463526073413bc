/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Some members of ib_device_ops have other names or arguments on an older
 * kernel, or are missing. Only compat.h includes this file, which works in
 * three steps:
 *
 * 1. The macros at the end turn a driver's struct ib_device_ops into a struct
 *    compat_device_ops: the kernel's table, followed by those ops in their
 *    newest form.
 * 2. ib_set_device_ops() saves each of those ops in compat_ops, and gives the
 *    kernel an adapter in its place.
 * 3. The adapter converts the kernel's arguments, and calls the saved op.
 */
#include <rdma/ib_verbs.h>
#include <rdma/uverbs_ioctl.h>

struct ib_dmah;

/* The ops that an older kernel may lack, in their newest form. */
struct compat_new_ops {
	unsigned int new_robust_udata:1;
	int (*new_create_cq)(struct ib_cq *cq, const struct ib_cq_init_attr *attr,
			     struct uverbs_attr_bundle *attrs);
	int (*new_create_user_cq)(struct ib_cq *cq, const struct ib_cq_init_attr *attr,
				  struct uverbs_attr_bundle *attrs);
	int (*new_pre_destroy_cq)(struct ib_cq *cq);
	void (*new_post_destroy_cq)(struct ib_cq *cq);
	int (*new_resize_cq)(struct ib_cq *cq, unsigned int cqe, struct ib_udata *udata);
	struct ib_mr *(*new_reg_mr)(struct ib_pd *pd, u64 start, u64 length, u64 iova, int access,
				    struct ib_dmah *dmah, struct ib_udata *udata);
	struct ib_mr *(*new_reg_dmabuf)(struct ib_pd *pd, u64 offset, u64 length, u64 iova, int fd,
					int access, struct ib_dmah *dmah,
					struct uverbs_attr_bundle *attrs);
	/* These two need no adapter, because a kernel without them dumps no driver data. */
	int (*new_dump_srq)(struct sk_buff *msg, struct ib_srq *srq);
	int (*new_dump_srq_raw)(struct sk_buff *msg, struct ib_srq *srq);
};

/* The unnamed members need -fms-extensions. */
struct compat_device_ops {
	union {
		const struct ib_device_ops;
		const struct ib_device_ops old;
	};
	struct compat_new_ops;
};

/* The saved ops. A source file can hand over only one implementation of each. */
static struct compat_new_ops compat_ops __maybe_unused;

/* If the driver has @op, saves it and puts @adapter in @slot of the kernel's table. */
#define compat_adapt(ops, op, slot, adapter) do {				\
	if ((ops)->new_##op) {							\
		WARN_ON(compat_ops.new_##op &&					\
			compat_ops.new_##op != (ops)->new_##op);		\
		compat_ops.new_##op = (ops)->new_##op;				\
		(slot) = (adapter);						\
	}									\
} while (0)

/* A user's udata is always part of an attribute bundle. A kernel caller has neither. */
static inline struct uverbs_attr_bundle *compat_bundle(struct ib_udata *udata)
{
	if (!udata)
		return NULL;
	return container_of(udata, struct uverbs_attr_bundle, driver_udata);
}

#ifndef HAVE_CREATE_USER_CQ
/* This kernel has one op for the CQs of users and of the kernel. */
static inline int compat_create_cq_attrs(struct ib_cq *cq, const struct ib_cq_init_attr *attr,
					 struct uverbs_attr_bundle *attrs)
{
	if (attrs && compat_ops.new_create_user_cq)
		return compat_ops.new_create_user_cq(cq, attr, attrs);
	return compat_ops.new_create_cq(cq, attr, attrs);
}

#ifdef HAVE_CQ_BUNDLE
#define compat_create_cq compat_create_cq_attrs
#else
static inline int compat_create_cq(struct ib_cq *cq, const struct ib_cq_init_attr *attr,
				   struct ib_udata *udata)
{
	return compat_create_cq_attrs(cq, attr, compat_bundle(udata));
}
#endif
#endif

#ifndef HAVE_PRE_DESTROY_CQ
/*
 * This ib_free_cq() cancels the CQ's work before the driver has stopped the
 * CQ's events, and one of them can queue the work again. So the work is
 * cancelled once more between the driver's two steps.
 */
static inline int compat_destroy_cq(struct ib_cq *cq, struct ib_udata *udata)
{
	int err;

	err = compat_ops.new_pre_destroy_cq(cq);
	if (cq->poll_ctx == IB_POLL_WORKQUEUE || cq->poll_ctx == IB_POLL_UNBOUND_WORKQUEUE)
		cancel_work_sync(&cq->work);
	compat_ops.new_post_destroy_cq(cq);
	return err;
}
#endif

#ifndef HAVE_RESIZE_USER_CQ
/* The newest ib_core refuses a kernel CQ and a size of 0 before it calls the driver. */
static inline int compat_resize_cq(struct ib_cq *cq, int cqe, struct ib_udata *udata)
{
	if (!udata)
		return -EOPNOTSUPP;
	if (!cqe)
		return -EINVAL;
	return compat_ops.new_resize_cq(cq, cqe, udata);
}
#endif

#ifndef HAVE_MR_DMAH
/* This kernel has no DMA handles, so the driver is given none. */
static inline struct ib_mr *compat_reg_mr(struct ib_pd *pd, u64 start, u64 length, u64 iova,
					  int access, struct ib_udata *udata)
{
	return compat_ops.new_reg_mr(pd, start, length, iova, access, NULL, udata);
}

#ifdef HAVE_DMABUF_UDATA
static inline struct ib_mr *compat_reg_dmabuf(struct ib_pd *pd, u64 offset, u64 length, u64 iova,
					      int fd, int access, struct ib_udata *udata)
{
	struct uverbs_attr_bundle *attrs = compat_bundle(udata);

	return compat_ops.new_reg_dmabuf(pd, offset, length, iova, fd, access, NULL, attrs);
}
#else
static inline struct ib_mr *compat_reg_dmabuf(struct ib_pd *pd, u64 offset, u64 length, u64 iova,
					      int fd, int access, struct uverbs_attr_bundle *attrs)
{
	return compat_ops.new_reg_dmabuf(pd, offset, length, iova, fd, access, NULL, attrs);
}
#endif
#endif

static inline void compat_set_device_ops(struct ib_device *ibdev,
					 const struct compat_device_ops *ops)
{
	ib_set_device_ops(ibdev, &ops->old);
#ifndef HAVE_CREATE_USER_CQ
	compat_adapt(ops, create_cq, ibdev->ops.create_cq, compat_create_cq);
	compat_adapt(ops, create_user_cq, ibdev->ops.create_cq, compat_create_cq);
#endif
#ifndef HAVE_PRE_DESTROY_CQ
	compat_adapt(ops, pre_destroy_cq, ibdev->ops.destroy_cq, compat_destroy_cq);
	compat_adapt(ops, post_destroy_cq, ibdev->ops.destroy_cq, compat_destroy_cq);
#endif
#ifndef HAVE_RESIZE_USER_CQ
	compat_adapt(ops, resize_cq, ibdev->ops.resize_cq, compat_resize_cq);
#endif
#ifndef HAVE_MR_DMAH
	compat_adapt(ops, reg_mr, ibdev->ops.reg_user_mr, compat_reg_mr);
	compat_adapt(ops, reg_dmabuf, ibdev->ops.reg_user_mr_dmabuf, compat_reg_dmabuf);
#endif
}

#define ib_device_ops		compat_device_ops
#define ib_set_device_ops	compat_set_device_ops

#ifndef HAVE_ROBUST_UDATA
#define uverbs_robust_udata	new_robust_udata
#endif
#ifndef HAVE_CREATE_USER_CQ
#define create_cq		new_create_cq
#define create_user_cq		new_create_user_cq
#endif
#ifndef HAVE_PRE_DESTROY_CQ
#define pre_destroy_cq		new_pre_destroy_cq
#define post_destroy_cq		new_post_destroy_cq
#endif
#ifndef HAVE_RESIZE_USER_CQ
#define resize_user_cq		new_resize_cq
#endif
#ifndef HAVE_MR_DMAH
#define reg_user_mr		new_reg_mr
#define reg_user_mr_dmabuf	new_reg_dmabuf
#endif
#ifndef HAVE_SRQ_DUMP
#define fill_res_srq_entry	new_dump_srq
#define fill_res_srq_entry_raw	new_dump_srq_raw
#endif
