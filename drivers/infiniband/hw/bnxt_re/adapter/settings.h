/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What an administrator or DCB has chosen for a function. It outlasts each device. */
#ifndef BNXT_RE_ADAPTER_SETTINGS_H
#define BNXT_RE_ADAPTER_SETTINGS_H

#include <linux/mutex.h>
#include <linux/types.h>

#include "hw/cc.h"

struct bnxt_re_configfs_dir;
struct bnxt_re_dev;
struct ib_device;

/* This bit of bnxt_re_settings.coalescing lies beside the fields of the command. */
#define BNXT_RE_COALESCING_ON BIT(31)

/**
 * struct bnxt_re_settings - the settings of a function
 * @lock: protects @dev, @cc_written, @cc, and an administrator's changes to @coalescing
 * @dev: the device through which settings are read and changed, or NULL
 * @coalescing: how new CQs coalesce their entries; 0 until the first device has set
 *		the default
 * @cc_written: a bit for each entry of @cc that has been set
 * @cc: the settings of congestion control, which the firmware loses when it is reset
 * @gsi_dscp: the DSCP of management packets
 * @configfs: the function's directory in configfs; NULL before the first device
 */
struct bnxt_re_settings {
	struct mutex lock; /* Protects dev and the settings. Commands are sent under it. */
	struct bnxt_re_dev *dev;
	unsigned long coalescing;
	unsigned long cc_written;
	u16 cc[BNXT_RE_CC_SETTINGS];
	u8 gsi_dscp;
	struct bnxt_re_configfs_dir *configfs;
};

/* The files of each group of settings have a directory of their own. */
enum bnxt_re_setting_group {
	BNXT_RE_GROUP_CC,
	BNXT_RE_GROUP_COALESCING,
	BNXT_RE_SETTING_GROUPS
};

/**
 * struct bnxt_re_setting - a setting that an administrator sees as a file
 * @name: the name of the file
 * @group: the group that it belongs to
 * @cc: in the group of congestion control, the firmware's number for it
 * @read_only: the firmware chooses its value
 * @bits: in the group of coalescing, its field of bnxt_re_settings.coalescing
 * @min: the least value of that field
 * @max: the greatest value of that field
 */
struct bnxt_re_setting {
	const char *name;
	enum bnxt_re_setting_group group;
	enum bnxt_re_cc_setting cc;
	bool read_only;
	unsigned long bits;
	u16 min;
	u16 max;
};

#define BNXT_RE_NR_SETTINGS 19

extern const char *const bnxt_re_setting_groups[BNXT_RE_SETTING_GROUPS];
extern const struct bnxt_re_setting bnxt_re_setting_table[];

int bnxt_re_settings_up(struct ib_device *ibdev);
void bnxt_re_settings_down(struct ib_device *ibdev);
bool bnxt_re_has_settings(const struct bnxt_re_dev *dev, enum bnxt_re_setting_group group);
int bnxt_re_setting_get(struct bnxt_re_settings *settings, const struct bnxt_re_setting *setting,
			u64 *value);
int bnxt_re_setting_set(struct bnxt_re_settings *settings, const struct bnxt_re_setting *setting,
			u64 value);

#endif
