/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Shims for ib_core's helpers that handle user memory and driver data (udata).
 * Only compat.h includes this file.
 */

#ifndef HAVE_UMEM_GET_VA
#include <rdma/ib_umem.h>

#define ib_umem_get_va ib_umem_get
#endif

#ifndef HAVE_RESPOND_UDATA
#include <rdma/uverbs_ioctl.h>

/* A request longer than @size is accepted if the rest is zero. A shorter one is padded. */
static inline int compat_udata_in(struct ib_udata *udata, void *to, size_t size, size_t min_size)
{
	int err;

	if (udata->inlen < min_size)
		return -EINVAL;

	err = copy_struct_from_user(to, size, udata->inbuf, udata->inlen);
	if (err == -E2BIG)
		return -EOPNOTSUPP;
	return err;
}

/* Fills the user's buffer exactly, by cutting the reply or padding it. */
static inline int compat_udata_out(struct ib_udata *udata, const void *from, size_t size)
{
	size = min(size, udata->outlen);
	if (copy_to_user(udata->outbuf, from, size))
		return -EFAULT;
	if (clear_user(udata->outbuf + size, udata->outlen - size))
		return -EFAULT;
	return 0;
}

static inline int ib_respond_empty_udata(struct ib_udata *udata)
{
	if (!udata)
		return 0;
	if (clear_user(udata->outbuf, udata->outlen))
		return -EFAULT;
	return 0;
}

#define ib_respond_udata(udata, reply) compat_udata_out(udata, &(reply), sizeof(reply))

#define ib_copy_validate_udata_in(udata, request, last) \
	compat_udata_in(udata, &(request), sizeof(request), offsetofend(typeof(request), last))
#endif

#ifndef HAVE_UDATA_IN_EMPTY
#include <rdma/ib_verbs.h>

/* Returns 0 if the request has no driver data, or only zeroes. */
static inline int ib_is_udata_in_empty(struct ib_udata *udata)
{
	int zeroed;

	if (!udata)
		return 0;

	zeroed = check_zeroed_user(udata->inbuf, udata->inlen);
	if (zeroed < 0)
		return zeroed;
	if (!zeroed)
		return -EOPNOTSUPP;
	return 0;
}
#endif

#ifndef HAVE_NO_UDATA_IO
#include <rdma/uverbs_ioctl.h>

/* Refuses a request that has driver data, and zeroes the reply. */
static inline int ib_no_udata_io(struct ib_udata *udata)
{
	int err;

	if (!udata)
		return 0;

	err = ib_is_udata_in_empty(udata);
	if (err)
		return err;
	if (clear_user(udata->outbuf, udata->outlen))
		return -EFAULT;
	return 0;
}
#endif
