/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * On the newest kernel, a request for a CQ or QP may describe each ring in an
 * attribute, and so put it in a dma-buf. For an ib_core that lacks these
 * attributes, this file adds them under the same numbers, but only to a device
 * that has uverbs definitions of its own. Only compat.h includes it.
 */
#include <rdma/ib_umem.h>
#include <rdma/uverbs_ioctl.h>

#define UVERBS_ATTR_CREATE_CQ_BUF_UMEM		12
#define UVERBS_ATTR_CREATE_QP_RQ_BUF_UMEM	16
#define UVERBS_ATTR_CREATE_QP_SQ_BUF_UMEM	17

enum { COMPAT_BUFFER_DMABUF, COMPAT_BUFFER_VA };

/* The content of each attribute: a range of a dma-buf, or of the caller's memory. */
struct compat_buffer {
	u32 type;
	s32 fd;
	u32 flags;
	u32 optional_flags;
	u64 addr;
	u64 length;
};

/* Pins the buffer that attribute @id describes, or else @size bytes at @addr. */
static inline struct ib_umem *compat_umem_get(struct ib_device *ibdev,
					      const struct uverbs_attr_bundle *attrs, u16 id,
					      u64 addr, size_t size, int access)
{
	struct ib_umem_dmabuf *dmabuf;
	struct compat_buffer buffer;
	int err;

	if (!uverbs_attr_is_valid(attrs, id))
		return ib_umem_get_va(ibdev, addr, size, access);

	err = uverbs_copy_from(&buffer, attrs, id);
	if (err)
		return ERR_PTR(err);
	if (buffer.flags || buffer.type > COMPAT_BUFFER_VA || buffer.length < size)
		return ERR_PTR(-EINVAL);
	if (buffer.type == COMPAT_BUFFER_VA)
		return ib_umem_get_va(ibdev, buffer.addr, buffer.length, access);

	dmabuf = ib_umem_dmabuf_get_pinned(ibdev, buffer.addr, buffer.length, buffer.fd, access);
	if (IS_ERR(dmabuf))
		return ERR_CAST(dmabuf);
	return &dmabuf->umem;
}

#define ib_umem_get_attr_or_va compat_umem_get
#define ib_umem_get_cq_buf_or_va(ibdev, attrs, ...) \
	compat_umem_get(ibdev, attrs, UVERBS_ATTR_CREATE_CQ_BUF_UMEM, __VA_ARGS__)

#define COMPAT_BUFFER(id) \
	UVERBS_ATTR_PTR_IN(id, UVERBS_ATTR_TYPE(struct compat_buffer), UA_OPTIONAL)

/* Expands to a definition that adds @count attributes to one of ib_core's methods. */
#define COMPAT_EXTEND(object, method, count, ...)					\
	UAPI_DEF_CHAIN_OBJ_TREE(object, (&(const struct uverbs_object_def){		\
		.id = (object),								\
		.num_methods = 1,							\
		.methods = &(const struct uverbs_method_def *const []){			\
			&(const struct uverbs_method_def){				\
				.id = (method),						\
				.num_attrs = (count),					\
				.attrs = &(const struct uverbs_attr_def *const []){	\
					__VA_ARGS__					\
				},							\
			},								\
		},									\
	}))

/*
 * The first entry is chained to the driver's own definitions at registration.
 * All devices that one source file registers must therefore have the same ones.
 */
static struct uapi_definition compat_buffer_uapi[] __maybe_unused = {
	{ .kind = UAPI_DEF_CHAIN },
	COMPAT_EXTEND(UVERBS_OBJECT_CQ, UVERBS_METHOD_CQ_CREATE, 1,
		      COMPAT_BUFFER(UVERBS_ATTR_CREATE_CQ_BUF_UMEM)),
	COMPAT_EXTEND(UVERBS_OBJECT_QP, UVERBS_METHOD_QP_CREATE, 2,
		      COMPAT_BUFFER(UVERBS_ATTR_CREATE_QP_RQ_BUF_UMEM),
		      COMPAT_BUFFER(UVERBS_ATTR_CREATE_QP_SQ_BUF_UMEM)),
	{}
};

static inline int compat_register_with_buffers(struct ib_device *ibdev, const char *name,
					       struct device *dma_device)
{
	if (ibdev->driver_def && ibdev->driver_def != compat_buffer_uapi) {
		compat_buffer_uapi[0].chain = ibdev->driver_def;
		ibdev->driver_def = compat_buffer_uapi;
	}
	return ib_register_device(ibdev, name, dma_device);
}

#undef ib_register_device
#define ib_register_device compat_register_with_buffers
