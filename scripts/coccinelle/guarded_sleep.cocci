// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/// A guard holds its lock to the end of the block, where no unlock shows it.
/// Commands, allocations and libhca's free functions sleep.

virtual report

@sleeps exists@
iterator name scoped_guard;
identifier atomic = { spinlock, spinlock_bh, spinlock_irq, spinlock_irqsave, rcu };
identifier sleep = { erdma_cmd, erdma_cmd_word, erdma_destroy, bnxt_re_cmd, bnxt_re_cmd_query,
		     bnxt_re_create, bnxt_re_destroy, bnxt_re_hwrm, bnxt_re_mem_free,
		     hca_buf_free, hca_pagedbuf_free, hca_table_free, hca_umem_free,
		     erdma_dbrec_free, hca_obj_withdraw, hca_retire, hca_function_fail,
		     hca_quarantine_lift, hca_await_verdict, mutex_lock,
		     cancel_work_sync, flush_work };
position held, p;
@@
(
guard(atomic@held)(...);
... when any
\(sleep@p(...)\|GFP_KERNEL@p\)
|
scoped_guard(atomic@held, ...) {
	... when any
	\(sleep@p(...)\|GFP_KERNEL@p\)
	... when any
}
)

// Coccinelle does not know that a guard ends with its block; the indentation does.
@script:python depends on report@
held << sleeps.held;
p << sleeps.p;
@@
with open(p[0].file) as source:
    lines = source.readlines()[int(held[0].line) - 1:int(p[0].line)]
depths = [len(line) - len(line.lstrip("\t")) for line in lines if line.strip()]
if depths and min(depths) == depths[0]:
    coccilib.report.print_report(p[0], "this sleeps under a guard that forbids it")
