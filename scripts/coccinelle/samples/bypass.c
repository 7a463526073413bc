// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB

void wrong(struct erdma_cq *cq, struct erdma_wq *wq, struct hca_wrlog *log)
{
	dma_free_coherent(dev, size, cpu, dma); /* found */
	cq->ibcq.comp_handler(&cq->ibcq, cq->ibcq.cq_context); /* found */
	wq->log.ring.prod++; /* found */
	log->ring.cons = 0; /* found */
	writeq_relaxed(doorbell, wq->q.db); /* found */
}

void right(struct erdma_cq *cq, struct erdma_wq *wq)
{
	hca_buf_free(function, &wq->q.buf, hold);
	hca_cq_signal(&cq->soft);
	wq->q.ring.prod++;
	hca_wrlog_commit(&wq->log, wq->log.ring.prod + 1);
	writeq(doorbell, wq->q.db);
}
