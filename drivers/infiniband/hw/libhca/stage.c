// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Runs a table of stages, and undoes those that have run if one fails. */

#include <linux/export.h>
#include <rdma/ib_verbs.h>

#include <libhca/hold.h>
#include <libhca/stage.h>

/**
 * hca_stages_up() - run every stage in order, or leave none up
 * @ibdev: the argument of the stages. Its parent device must be set.
 * @stages: the table
 * @count: the number of entries in @stages
 *
 * Context: Process context. May sleep.
 * Return: 0, or the error of the stage that has failed, which has been logged.
 */
int hca_stages_up(struct ib_device *ibdev, const struct hca_stage *stages,
		  size_t count)
{
	for (size_t i = 0; i < count; i++) {
		int err;

		if (!stages[i].up)
			continue;

		err = stages[i].up(ibdev);
		if (!err)
			continue;

		/* A timeout has been logged where it was detected. */
		if (!hca_cmd_in_doubt(err))
			dev_err_probe(ibdev->dev.parent, err,
				      "no RDMA: cannot set up %s\n", stages[i].name);
		hca_stages_down(ibdev, stages, i);
		return err;
	}
	return 0;
}
EXPORT_SYMBOL_GPL(hca_stages_up);

/**
 * hca_stages_down() - undo stages, from the last to the first
 * @ibdev: the argument of the stages
 * @stages: the table
 * @count: the number of stages that are up
 *
 * Context: Process context. May sleep.
 */
void hca_stages_down(struct ib_device *ibdev, const struct hca_stage *stages,
		     size_t count)
{
	while (count--)
		if (stages[count].down)
			stages[count].down(ibdev);
}
EXPORT_SYMBOL_GPL(hca_stages_down);
