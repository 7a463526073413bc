// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Registers memory of a dma-buf. The stock provider deregisters it like any other. */
#include <stdlib.h>

#include "added.h"

/**
 * hca_reg_dmabuf_mr() - the reg_dmabuf_mr verb
 * @pd: the MR's PD
 * @offset: where the MR starts in the dma-buf
 * @length: its length
 * @iova: the address that work requests give its first byte
 * @fd: the dma-buf
 * @access: its rights
 *
 * Context: Any thread.
 * Return: The MR, or NULL with errno set.
 */
struct ibv_mr *hca_reg_dmabuf_mr(struct ibv_pd *pd, uint64_t offset, size_t length,
				 uint64_t iova, int fd, int access)
{
	struct verbs_mr *mr;
	int err;

	mr = calloc(1, sizeof(*mr));
	if (!mr)
		return NULL;

#ifdef HAVE_DMABUF_DRIVER_ATTRS
	err = ibv_cmd_reg_dmabuf_mr(pd, offset, length, iova, fd, access, mr, NULL);
#else
	err = ibv_cmd_reg_dmabuf_mr(pd, offset, length, iova, fd, access, mr);
#endif
	if (err)
		goto err_free;
	return &mr->ibv_mr;

err_free:
	free(mr);
	errno = err;
	return NULL;
}
