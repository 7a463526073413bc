/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Private to the library. */
#ifndef LIBHCA_MAIN_H
#define LIBHCA_MAIN_H

/* Apart from hca_wq, whose every worker may be waiting for a verdict. */
extern struct workqueue_struct *hca_verdict_wq;

#endif
