// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/// A command that has failed may still take effect. What it names is freed with
/// the hold that the command has left, and never as HCA_RELEASED.

virtual report

@freed@
identifier command = { erdma_cmd, erdma_cmd_word, bnxt_re_cmd, bnxt_re_cmd_run,
		       bnxt_re_create, bnxt_re_object_create, bnxt_re_object_try_destroy };
identifier release =~ "_free$";
identifier err;
statement other;
position p;
@@
err = command(...);
... when != err = ...
if (err) {
	... when any
	release@p(..., HCA_RELEASED);
	... when any
} else other

@destroyed@
identifier destroy = { bnxt_re_destroy, bnxt_re_object_destroy };
identifier release =~ "_free$";
position p;
@@
destroy(...);
release@p(..., HCA_RELEASED);

@script:python depends on report@
p << freed.p;
@@
coccilib.report.print_report(p[0], "the adapter may still use this: see hca_hold_after_create()")

@script:python depends on report@
p << destroyed.p;
@@
coccilib.report.print_report(p[0], "the adapter may still use this: pass the object's hold")

@ignored@
identifier destroy = { erdma_destroy, bnxt_re_hwrm_release };
position p;
@@
destroy@p(...);

@script:python depends on report@
p << ignored.p;
@@
coccilib.report.print_report(p[0], "the result says whether the adapter still uses the object")
