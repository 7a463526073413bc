// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Settings and totals in debugfs, under the names that existing scripts use. */

#include <linux/debugfs.h>
#include <linux/io.h>
#include <linux/seq_file.h>

#include "adapter/settings.h"
#include "bnxt_re.h"
#include "debugfs.h"
#include "fw_report.h"

static const char *const bnxt_re_res_names[BNXT_RE_RES_KINDS] = {
	[BNXT_RE_RES_PD] = "PD",
	[BNXT_RE_RES_AH] = "AH",
	[BNXT_RE_RES_QP] = "QP",
	[BNXT_RE_RES_RC_QP] = "RC QP",
	[BNXT_RE_RES_UD_QP] = "UD QP",
	[BNXT_RE_RES_SRQ] = "SRQ",
	[BNXT_RE_RES_CQ] = "CQ",
	[BNXT_RE_RES_MR] = "MR",
	[BNXT_RE_RES_MW] = "MW",
};

/* The file of one setting has this as its data. */
struct bnxt_re_knob {
	struct bnxt_re_settings *settings;
	const struct bnxt_re_setting *setting;
};

struct bnxt_re_debugfs {
	struct dentry *dir;
	struct bnxt_re_knob knobs[BNXT_RE_NR_SETTINGS];
};

static struct dentry *bnxt_re_debugfs_top;

static int bnxt_re_knob_read(void *data, u64 *value)
{
	struct bnxt_re_knob *knob = data;

	return bnxt_re_setting_get(knob->settings, knob->setting, value);
}

static int bnxt_re_knob_write(void *data, u64 value)
{
	struct bnxt_re_knob *knob = data;

	return bnxt_re_setting_set(knob->settings, knob->setting, value);
}

DEFINE_DEBUGFS_ATTRIBUTE(bnxt_re_knob_fops, bnxt_re_knob_read, bnxt_re_knob_write, "%llu\n");

static void bnxt_re_show_pacing(struct seq_file *file, struct bnxt_re_dev *dev)
{
	struct bnxt_re_pacing *pacing = &dev->pacing;

	guard(spinlock_irqsave)(&pacing->lock);

	if (!pacing->page || bnxt_re_throttle_drops(&dev->throttle))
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
	for (int kind = 0; kind < BNXT_RE_RES_KINDS; kind++)
		seq_printf(file, "%s Watermark\t\t: %u\n", bnxt_re_res_names[kind],
			   READ_ONCE(dev->objects.watermark[kind]));
	seq_printf(file, "CQ Resize Count\t\t: %u\n", atomic_read(&dev->cq_resizes));
	bnxt_re_show_pacing(file, dev);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(bnxt_re_info);

/*
 * The modes are those of Linux's driver. Under lockdown, debugfs lets a file be read only if
 * its mode allows no writing. Without lockdown, root may write to it in spite of that mode.
 */
static void bnxt_re_debugfs_add_group(struct bnxt_re_dev *dev, enum bnxt_re_setting_group group)
{
	umode_t mode = group == BNXT_RE_GROUP_CC ? 0400 : 0600;
	struct bnxt_re_debugfs *files = dev->debugfs;
	struct dentry *dir;

	dir = debugfs_create_dir(bnxt_re_setting_groups[group], files->dir);
	for (unsigned int i = 0; i < BNXT_RE_NR_SETTINGS; i++) {
		const struct bnxt_re_setting *setting = &bnxt_re_setting_table[i];
		struct bnxt_re_knob *knob = &files->knobs[i];

		if (setting->group != group)
			continue;

		knob->settings = &dev->en->settings;
		knob->setting = setting;
		debugfs_create_file_unsafe(setting->name, mode, dir, knob, &bnxt_re_knob_fops);
	}
}

/**
 * bnxt_re_debugfs_up() - create a device's directory, which is named after its PCI function
 * @ibdev: the device
 *
 * Context: May sleep.
 * Return: 0 or -ENOMEM.
 */
int bnxt_re_debugfs_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_debugfs *files;

	files = kzalloc_obj(*files);
	if (!files)
		return -ENOMEM;

	dev->debugfs = files;
	files->dir = debugfs_create_dir(pci_name(dev->en->pdev), bnxt_re_debugfs_top);
	dev->debugfs_qps = debugfs_create_dir("QPs", files->dir);
	debugfs_create_file("info", 0400, files->dir, dev, &bnxt_re_info_fops);
	bnxt_re_fw_report_add(dev, files->dir);
	for (int group = 0; group < BNXT_RE_SETTING_GROUPS; group++)
		if (bnxt_re_has_settings(dev, group))
			bnxt_re_debugfs_add_group(dev, group);
	return 0;
}

/**
 * bnxt_re_debugfs_down() - undo bnxt_re_debugfs_up()
 * @ibdev: the device
 *
 * Context: May sleep. Waits for those who are using the files.
 */
void bnxt_re_debugfs_down(struct ib_device *ibdev)
{
	struct bnxt_re_debugfs *files = to_bnxt_re_dev(ibdev)->debugfs;

	debugfs_remove(files->dir);
	kfree(files);
}

/**
 * bnxt_re_debugfs_init() - create the module's directory
 *
 * Context: May sleep.
 */
void bnxt_re_debugfs_init(void)
{
	bnxt_re_debugfs_top = debugfs_create_dir(KBUILD_MODNAME, NULL);
}

/**
 * bnxt_re_debugfs_exit() - undo bnxt_re_debugfs_init()
 *
 * Context: May sleep.
 */
void bnxt_re_debugfs_exit(void)
{
	debugfs_remove(bnxt_re_debugfs_top);
}
