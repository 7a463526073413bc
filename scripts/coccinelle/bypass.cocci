// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/// Shortcuts that work on a model, and lose what libhca guarantees.

virtual report

@initialize:python@
@@
def outside_libhca(p, message):
    if "/hw/libhca/" not in p[0].file:
        coccilib.report.print_report(p[0], message)

// A function that is handed to hca_retire() runs only when the quarantine allows.
@retired@
identifier release;
expression fn, hold, bytes;
@@
hca_retire(fn, hold, bytes, release, ...)

@released@
identifier retired.release;
identifier call = { dma_free_coherent, dma_pool_free, dma_unmap_single };
position p;
@@
release(...)
{
	<... call@p(...) ...>
}

@memory@
identifier call = { dma_alloc_coherent, dma_free_coherent, dma_pool_free, dma_unmap_single };
position p != released.p;
@@
call@p(...)

@script:python depends on report@
p << memory.p;
@@
outside_libhca(p, "DMA memory goes through libhca, for the quarantine's sake")

@handler@
expression cq;
position p;
@@
\(cq.comp_handler@p\|cq->comp_handler@p\)(...)

@script:python depends on report@
p << handler.p;
@@
outside_libhca(p, "hca_cq_signal() keeps a CQ's handlers from running at once")

@index@
symbol log, producer, cons, prod;
expression queue, value;
position p;
@@
(
\(queue->log.cons@p\|log->cons@p\|queue->producer.prod@p\) = value
|
\(queue->log.cons@p\|log->cons@p\|queue->producer.prod@p\) += value
|
\(queue->log.cons@p\|log->cons@p\|queue->producer.prod@p\)++
)

@script:python depends on report@
p << index.p;
@@
outside_libhca(p, "a log's indices move by hca_wrlog_commit() and hca_wrlog_retire()")

@relaxed@
identifier write = { writel_relaxed, writeq_relaxed, __raw_writel, __raw_writeq };
position p;
@@
write@p(...)

@script:python depends on report@
p << relaxed.p;
@@
outside_libhca(p, "this doorbell can overtake the entry that it announces")
