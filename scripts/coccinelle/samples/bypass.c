// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB

void wrong(struct erdma_cq *cq, struct erdma_wq *wq, struct hca_wrlog *log)
{
	dma_free_coherent(dev, size, cpu, dma); /* found */
	dma_pool_free(pool, cpu, dma); /* found */
	cq->ibcq.comp_handler(&cq->ibcq, cq->ibcq.cq_context); /* found */
	wq->producer.prod++; /* found */
	log->cons = 0; /* found */
	writeq_relaxed(doorbell, wq->q.db); /* found */
}

void release(void *res)
{
	dma_pool_free(pool, cpu, dma);
}

void right(struct erdma_cq *cq, struct erdma_wq *wq)
{
	hca_buf_free(function, &wq->mem.buf, hold);
	hca_retire(function, hold, bytes, release, res, size);
	hca_cq_signal(&cq->sw);
	wq->q.ring.prod++;
	hca_wrlog_commit(&wq->producer, wq->producer.prod + 1);
	writeq(doorbell, wq->q.db);
}
