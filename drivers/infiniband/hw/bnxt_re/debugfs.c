// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Settings and totals in debugfs, under the names that existing scripts use. */

#include <linux/debugfs.h>
#include <linux/io.h>
#include <linux/seq_file.h>

#include "cc.h"
#include "qp.h"

static const char *const bnxt_re_cc_names[BNXT_RE_CC_SETTINGS] = {
	[BNXT_RE_CC_ENABLE] = "enable_cc",
	[BNXT_RE_CC_WEIGHT] = "run_avg_weight_g",
	[BNXT_RE_CC_PHASES] = "num_phase_per_state",
	[BNXT_RE_CC_CURRENT_RATE] = "init_cr",
	[BNXT_RE_CC_TARGET_RATE] = "init_tr",
	[BNXT_RE_CC_ECN] = "tos_ecn",
	[BNXT_RE_CC_DSCP] = "tos_dscp",
	[BNXT_RE_CC_NOTICE_PRIORITY] = "alt_vlan_pcp",
	[BNXT_RE_CC_NOTICE_DSCP] = "alt_vlan_dscp",
	[BNXT_RE_CC_ROUND_TRIP] = "rtt",
	[BNXT_RE_CC_MODE] = "cc_mode",
	[BNXT_RE_CC_TCP_PROBABILITY] = "tcp_cp",
	[BNXT_RE_CC_QUEUE] = "tx_queue",
	[BNXT_RE_CC_IDLE_TIME] = "inactivity_cp",
};

/* The fields of bnxt_re_settings.coalescing. */
static const struct bnxt_re_coalescing_field {
	const char *name;
	unsigned long bits;
	u16 least;
	u16 most;
} bnxt_re_coalescing_fields[] = {
	{ "enable", BNXT_RE_COALESCING_ON, 0, 1 },
	{ "buf_maxtime", BNXT_RE_COALESCE_TIME, 1, BNXT_RE_COALESCE_MAX_TIME },
	{ "normal_maxbuf", BNXT_RE_COALESCE_ENTRIES, 1, BNXT_RE_COALESCE_MAX_ENTRIES },
	{ "during_maxbuf", BNXT_RE_COALESCE_BUSY_ENTRIES, 1, BNXT_RE_COALESCE_MAX_ENTRIES },
	{ "en_ring_idle_mode", BNXT_RE_COALESCE_IDLE_MODE, 0, 1 },
};

static const char *const bnxt_re_census_names[BNXT_RE_CENSUS_KINDS] = {
	[BNXT_RE_CENSUS_PD] = "PD",
	[BNXT_RE_CENSUS_AH] = "AH",
	[BNXT_RE_CENSUS_QP] = "QP",
	[BNXT_RE_CENSUS_RC_QP] = "RC QP",
	[BNXT_RE_CENSUS_UD_QP] = "UD QP",
	[BNXT_RE_CENSUS_SRQ] = "SRQ",
	[BNXT_RE_CENSUS_CQ] = "CQ",
	[BNXT_RE_CENSUS_MR] = "MR",
	[BNXT_RE_CENSUS_MW] = "MW",
};

/* The file of one setting. */
struct bnxt_re_knob {
	struct bnxt_re_dev *dev;
	unsigned int index;
};

struct bnxt_re_debugfs {
	struct dentry *dir;
	struct dentry *qps;
	struct bnxt_re_knob cc[BNXT_RE_CC_SETTINGS];
	struct bnxt_re_knob coalescing[ARRAY_SIZE(bnxt_re_coalescing_fields)];
};

static struct dentry *bnxt_re_debugfs_top;

static int bnxt_re_cc_read(void *data, u64 *value)
{
	struct bnxt_re_knob *knob = data;

	return bnxt_re_cc_get(knob->dev, knob->index, value);
}

static int bnxt_re_cc_write(void *data, u64 value)
{
	struct bnxt_re_knob *knob = data;

	return bnxt_re_cc_set(knob->dev, knob->index, value);
}

DEFINE_DEBUGFS_ATTRIBUTE(bnxt_re_cc_fops, bnxt_re_cc_read, bnxt_re_cc_write, "%llu\n");

static int bnxt_re_coalescing_read(void *data, u64 *value)
{
	struct bnxt_re_knob *knob = data;
	unsigned long bits = bnxt_re_coalescing_fields[knob->index].bits;

	*value = (READ_ONCE(knob->dev->en->settings.coalescing) & bits) >> __ffs(bits);
	return 0;
}

static int bnxt_re_coalescing_write(void *data, u64 value)
{
	struct bnxt_re_knob *knob = data;
	const struct bnxt_re_coalescing_field *field = &bnxt_re_coalescing_fields[knob->index];

	if (value < field->least || value > field->most)
		return -EINVAL;

	set_mask_bits(&knob->dev->en->settings.coalescing, field->bits,
		      value << __ffs(field->bits));
	return 0;
}

DEFINE_DEBUGFS_ATTRIBUTE(bnxt_re_coalescing_fops, bnxt_re_coalescing_read,
			 bnxt_re_coalescing_write, "%llu\n");

static void bnxt_re_show_pacing(struct seq_file *file, struct bnxt_re_dev *dev)
{
	struct bnxt_re_pacing *pacing = &dev->pacing;

	guard(spinlock_irqsave)(&pacing->lock);

	if (!pacing->page || bnxt_re_gate_is_closed(dev))
		return;

	seq_printf(file, "DB Pacing Reschedule\t: %u\n", pacing->rounds);
	seq_printf(file, "DB Pacing Complete\t: %u\n", pacing->recoveries);
	seq_printf(file, "DB Pacing Alerts\t: %u\n", pacing->alerts);
	seq_printf(file, "DB FIFO Register\t: 0x%x\n",
		   readl(dev->regs + pacing->format.grc_reg_offset));
}

static int bnxt_re_info_show(struct seq_file *file, void *unused)
{
	struct bnxt_re_dev *dev = file->private;

	seq_printf(file, "Info:\nDevice Name\t\t: %s\n", dev->ibdev.name);
	for (int kind = 0; kind < BNXT_RE_CENSUS_KINDS; kind++)
		seq_printf(file, "%s Watermark\t\t: %u\n", bnxt_re_census_names[kind],
			   READ_ONCE(dev->census[kind].most));
	seq_printf(file, "CQ Resize Count\t\t: %u\n", atomic_read(&dev->cq_resizes));
	bnxt_re_show_pacing(file, dev);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(bnxt_re_info);

/* Takes no lock, so that it answers while a modification waits for the firmware. */
static int bnxt_re_qp_show(struct seq_file *file, void *unused)
{
	static const char *const types[] = {
		[BNXT_RE_QPT_RAW_GSI] = "QP1", [BNXT_RE_QPT_GSI] = "QP1", [BNXT_RE_QPT_RC] = "RC",
		[BNXT_RE_QPT_UD] = "UD", [BNXT_RE_QPT_ETHERNET] = "RAW_ETHERTYPE",
	};
	static const char *const states[] = {
		[IB_QPS_RESET] = "RST", [IB_QPS_INIT] = "INIT", [IB_QPS_RTR] = "RTR",
		[IB_QPS_RTS] = "RTS", [IB_QPS_SQD] = "SQD", [IB_QPS_SQE] = "SQER",
		[IB_QPS_ERR] = "ERR",
	};
	struct bnxt_re_qp *qp = file->private;
	struct ib_qp_attr attr = data_race(qp->attr); /* only shown */
	bool has_shaper = data_race(qp->has_shaper); /* likewise */

	seq_printf(file, "QPN\t\t: %u\n", qp->hw.id);
	seq_printf(file, "transport\t: %s\n", types[qp->type]);
	seq_printf(file, "state\t\t: %s\n", states[READ_ONCE(qp->state)]);
	seq_printf(file, "mtu\t\t: %d\n", max(ib_mtu_enum_to_int(attr.path_mtu), 0));
	seq_printf(file, "timeout\t\t: %u\n", attr.timeout);
	seq_printf(file, "remote QPN\t: %u\n", attr.dest_qp_num);
	seq_printf(file, "shaper allocated : %d\n", has_shaper);
	seq_printf(file, "rate limit\t: %u kbps\n", has_shaper ? attr.rate_limit : 0);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(bnxt_re_qp);

void bnxt_re_debugfs_add_qp(struct bnxt_re_qp *qp)
{
	char name[sizeof("0xffffffff")];

	snprintf(name, sizeof(name), "0x%x", qp->hw.id);
	qp->file = debugfs_create_file(name, 0400, to_bnxt_re_dev(qp->ibqp.device)->debugfs->qps,
				       qp, &bnxt_re_qp_fops);
}

static void bnxt_re_debugfs_add_cc(struct bnxt_re_dev *dev, struct bnxt_re_debugfs *files)
{
	struct dentry *dir = debugfs_create_dir("cc_config", files->dir);

	for (unsigned int i = 0; i < ARRAY_SIZE(files->cc); i++) {
		files->cc[i] = (struct bnxt_re_knob){ dev, i };
		debugfs_create_file_unsafe(bnxt_re_cc_names[i], 0600, dir, &files->cc[i],
					   &bnxt_re_cc_fops);
	}
}

static void bnxt_re_debugfs_add_coalescing(struct bnxt_re_dev *dev,
					   struct bnxt_re_debugfs *files)
{
	struct dentry *dir = debugfs_create_dir("cq_coal_cfg", files->dir);

	for (unsigned int i = 0; i < ARRAY_SIZE(files->coalescing); i++) {
		files->coalescing[i] = (struct bnxt_re_knob){ dev, i };
		debugfs_create_file_unsafe(bnxt_re_coalescing_fields[i].name, 0600, dir,
					   &files->coalescing[i], &bnxt_re_coalescing_fops);
	}
}

int bnxt_re_debugfs_add(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_debugfs *files = kzalloc_obj(*files);

	if (!files)
		return -ENOMEM;

	dev->debugfs = files;
	files->dir = debugfs_create_dir(pci_name(dev->en->pdev), bnxt_re_debugfs_top);
	files->qps = debugfs_create_dir("QPs", files->dir);
	debugfs_create_file("info", 0400, files->dir, dev, &bnxt_re_info_fops);
	bnxt_re_debugfs_add_cc(dev, files);
	if (dev->limits.caps2 & BNXT_RE_CAP2_CQ_COALESCING)
		bnxt_re_debugfs_add_coalescing(dev, files);
	return 0;
}

void bnxt_re_debugfs_remove(struct ib_device *ibdev)
{
	struct bnxt_re_debugfs *files = to_bnxt_re_dev(ibdev)->debugfs;

	debugfs_remove(files->dir);
	kfree(files);
}

void bnxt_re_debugfs_init(void)
{
	bnxt_re_debugfs_top = debugfs_create_dir(KBUILD_MODNAME, NULL);
}

void bnxt_re_debugfs_exit(void)
{
	debugfs_remove(bnxt_re_debugfs_top);
}
