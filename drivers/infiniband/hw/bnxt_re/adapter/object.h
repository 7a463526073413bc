/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_ADAPTER_OBJECT_H
#define BNXT_RE_ADAPTER_OBJECT_H

#include "adapter/cmd.h"
#include "adapter/object_list.h"

int bnxt_re_object_create(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			  enum bnxt_re_op op, void *req, size_t size,
			  enum hca_cmd_mode mode);
int bnxt_re_object_try_destroy(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			       enum hca_cmd_mode mode);
void bnxt_re_object_destroy(struct bnxt_re_dev *dev, struct bnxt_re_object *object,
			    enum hca_cmd_mode mode);

/* The usual calls, which send all of *@req, and sleep. */
#define bnxt_re_create(dev, object, op, req) \
	bnxt_re_object_create(dev, object, op, req, sizeof(*(req)), HCA_CMD_SLEEP)
#define bnxt_re_destroy(dev, object) bnxt_re_object_destroy(dev, object, HCA_CMD_SLEEP)

#endif
