// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A QP's file in debugfs, in the form that existing scripts read. */

#include <linux/debugfs.h>
#include <linux/seq_file.h>

#include "verbs/qp.h"
#include "verbs/qp_debugfs.h"

static const char *const bnxt_re_qp_types[] = {
	[BNXT_RE_QPT_RAW_GSI] = "QP1",
	[BNXT_RE_QPT_GSI] = "QP1",
	[BNXT_RE_QPT_RC] = "RC",
	[BNXT_RE_QPT_UD] = "UD",
	[BNXT_RE_QPT_ETHERNET] = "RAW_ETHERTYPE",
};

static const char *const bnxt_re_qp_states[] = {
	[IB_QPS_RESET] = "RST",
	[IB_QPS_INIT] = "INIT",
	[IB_QPS_RTR] = "RTR",
	[IB_QPS_RTS] = "RTS",
	[IB_QPS_SQD] = "SQD",
	[IB_QPS_SQE] = "SQER",
	[IB_QPS_ERR] = "ERR",
};

/* This takes no lock, so that it answers while a modification waits for the firmware. */
static int bnxt_re_qp_show(struct seq_file *file, void *unused)
{
	struct bnxt_re_qp *qp = file->private;
	/* A torn value is only shown, and does no harm. */
	struct ib_qp_attr attr = data_race(qp->attr);
	/* The same holds for this flag. */
	bool has_shaper = data_race(qp->has_shaper);

	seq_printf(file, "QPN\t\t: %u\n", qp->hw.id);
	seq_printf(file, "transport\t: %s\n", bnxt_re_qp_types[qp->type]);
	seq_printf(file, "state\t\t: %s\n", bnxt_re_qp_states[READ_ONCE(qp->state)]);
	seq_printf(file, "mtu\t\t: %d\n", max(ib_mtu_enum_to_int(attr.path_mtu), 0));
	seq_printf(file, "timeout\t\t: %u\n", attr.timeout);
	seq_printf(file, "remote QPN\t: %u\n", attr.dest_qp_num);
	seq_printf(file, "shaper allocated : %d\n", has_shaper);
	seq_printf(file, "rate limit\t: %u kbps\n", has_shaper ? attr.rate_limit : 0);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(bnxt_re_qp);

/**
 * bnxt_re_qp_debugfs_add() - give a QP its file, which is named after its number
 * @qp: a QP that the firmware has created
 *
 * Context: May sleep.
 */
void bnxt_re_qp_debugfs_add(struct bnxt_re_qp *qp)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(qp->ibqp.device);
	char name[sizeof("0xffffffff")];

	snprintf(name, sizeof(name), "0x%x", qp->hw.id);
	qp->file = debugfs_create_file(name, 0400, dev->debugfs_qps, qp, &bnxt_re_qp_fops);
}

/**
 * bnxt_re_qp_debugfs_remove() - undo bnxt_re_qp_debugfs_add()
 * @qp: the QP
 *
 * Context: May sleep. Waits for those who are reading the file.
 */
void bnxt_re_qp_debugfs_remove(struct bnxt_re_qp *qp)
{
	debugfs_remove(qp->file);
}
