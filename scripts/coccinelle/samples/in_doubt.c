// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB

int wrong(struct erdma_dev *dev, struct hca_buf *buf)
{
	int err;

	err = erdma_cmd(dev, ERDMA_CMD_GET_STATS, &req, NULL);
	if (err)
		hca_buf_free(dev->function, buf, HCA_RELEASED); /* found */
	erdma_destroy(dev, ERDMA_CMD_DESTROY_CQ, cqn); /* found */
	bnxt_re_destroy(dev, &object);
	hca_buf_free(dev->function, buf, HCA_RELEASED); /* found */
	return err;
}

int right(struct erdma_dev *dev, struct hca_buf *buf)
{
	int err;

	err = erdma_cmd(dev, ERDMA_CMD_GET_STATS, &req, NULL);
	if (err)
		hca_buf_free(dev->function, buf, hca_hold_after_run(err));
	hca_buf_free(dev->function, buf, erdma_destroy(dev, ERDMA_CMD_DESTROY_CQ, cqn));
	bnxt_re_destroy(dev, &object);
	hca_buf_free(dev->function, buf, object.hold);
	return err;
}
