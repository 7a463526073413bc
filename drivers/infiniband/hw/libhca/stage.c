// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Bring-up as a table that unwinds itself. */

#include <linux/export.h>
#include <rdma/ib_verbs.h>

#include <libhca/hold.h>
#include <libhca/stage.h>

/**
 * hca_stages_up() - run every stage, or none
 * @ibdev: for the stages; its parent device must be set
 * @stages: in order
 * @count: of @stages
 *
 * Return: 0, or the error of the stage that failed, which has been logged.
 */
int hca_stages_up(struct ib_device *ibdev, const struct hca_stage *stages,
		  size_t count)
{
	for (size_t i = 0; i < count; i++) {
		int err = stages[i].up ? stages[i].up(ibdev) : 0;

		if (!err)
			continue;

		/* A command that timed out has had its message. */
		if (!hca_cmd_in_doubt(err))
			dev_err_probe(ibdev->dev.parent, err,
				      "no RDMA: cannot set up %s\n", stages[i].name);
		hca_stages_down(ibdev, stages, i);
		return err;
	}
	return 0;
}
EXPORT_SYMBOL_GPL(hca_stages_up);

void hca_stages_down(struct ib_device *ibdev, const struct hca_stage *stages,
		     size_t count)
{
	while (count--)
		if (stages[count].down)
			stages[count].down(ibdev);
}
EXPORT_SYMBOL_GPL(hca_stages_down);
