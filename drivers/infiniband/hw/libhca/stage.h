/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The bring-up of a device as a table of stages. */
#ifndef LIBHCA_STAGE_H
#define LIBHCA_STAGE_H

#include <linux/types.h>

struct ib_device;

/**
 * struct hca_stage - one step of bringing a device up
 * @name: completes the log message "cannot set up ..."
 * @up: optional. It returns 0, or an errno with nothing left behind.
 * @down: optional. It undoes @up.
 */
struct hca_stage {
	const char *name;
	int (*up)(struct ib_device *ibdev);
	void (*down)(struct ib_device *ibdev);
};

int hca_stages_up(struct ib_device *ibdev, const struct hca_stage *stages,
		  size_t count);
void hca_stages_down(struct ib_device *ibdev, const struct hca_stage *stages,
		     size_t count);

#endif
