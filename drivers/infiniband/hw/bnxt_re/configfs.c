// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The settings in configfs, which lockdown leaves open. The driver makes a directory
 * for each PCI function. It outlasts each device, and so do the files that are open in it.
 */

#include <linux/configfs.h>
#include <linux/module.h>

#include "adapter/settings.h"
#include "bnxt_re.h"
#include "configfs.h"

/* This is the directory of a function, or that of one group of its settings. */
struct bnxt_re_configfs_dir {
	struct config_group group;
	struct bnxt_re_settings *settings;
};

static struct bnxt_re_configfs_dir *to_bnxt_re_configfs_dir(struct config_item *item)
{
	return container_of(to_config_group(item), struct bnxt_re_configfs_dir, group);
}

static ssize_t bnxt_re_configfs_show(struct config_item *item, unsigned int index, char *page)
{
	struct bnxt_re_configfs_dir *dir = to_bnxt_re_configfs_dir(item);
	u64 value;
	int err;

	err = bnxt_re_setting_get(dir->settings, &bnxt_re_setting_table[index], &value);
	if (err)
		return err;

	return scnprintf(page, PAGE_SIZE, "%llu\n", value);
}

static ssize_t bnxt_re_configfs_store(struct config_item *item, unsigned int index,
				      const char *page, size_t count)
{
	struct bnxt_re_configfs_dir *dir = to_bnxt_re_configfs_dir(item);
	u64 value;
	int err;

	err = kstrtou64(page, 0, &value);
	if (err)
		return err;

	err = bnxt_re_setting_set(dir->settings, &bnxt_re_setting_table[index], value);
	if (err)
		return err;

	return count;
}

/*
 * configfs does not tell show() and store() which attribute they are called for, so
 * each index of bnxt_re_setting_table needs a pair of its own.
 */
#define BNXT_RE_DEFINE_ACCESSORS(index)							\
static ssize_t bnxt_re_show_##index(struct config_item *item, char *page)		\
{											\
	return bnxt_re_configfs_show(item, index, page);				\
}											\
static ssize_t bnxt_re_store_##index(struct config_item *item, const char *page,	\
				     size_t count)					\
{											\
	return bnxt_re_configfs_store(item, index, page, count);			\
}

BNXT_RE_DEFINE_ACCESSORS(0)
BNXT_RE_DEFINE_ACCESSORS(1)
BNXT_RE_DEFINE_ACCESSORS(2)
BNXT_RE_DEFINE_ACCESSORS(3)
BNXT_RE_DEFINE_ACCESSORS(4)
BNXT_RE_DEFINE_ACCESSORS(5)
BNXT_RE_DEFINE_ACCESSORS(6)
BNXT_RE_DEFINE_ACCESSORS(7)
BNXT_RE_DEFINE_ACCESSORS(8)
BNXT_RE_DEFINE_ACCESSORS(9)
BNXT_RE_DEFINE_ACCESSORS(10)
BNXT_RE_DEFINE_ACCESSORS(11)
BNXT_RE_DEFINE_ACCESSORS(12)
BNXT_RE_DEFINE_ACCESSORS(13)
BNXT_RE_DEFINE_ACCESSORS(14)
BNXT_RE_DEFINE_ACCESSORS(15)
BNXT_RE_DEFINE_ACCESSORS(16)
BNXT_RE_DEFINE_ACCESSORS(17)
BNXT_RE_DEFINE_ACCESSORS(18)

#define BNXT_RE_ATTR(index) { .show = bnxt_re_show_##index, .store = bnxt_re_store_##index }

/* bnxt_re_configfs_fill_type() adds the names and modes, from the table. */
static struct configfs_attribute bnxt_re_attrs[] = {
	BNXT_RE_ATTR(0), BNXT_RE_ATTR(1), BNXT_RE_ATTR(2), BNXT_RE_ATTR(3),
	BNXT_RE_ATTR(4), BNXT_RE_ATTR(5), BNXT_RE_ATTR(6), BNXT_RE_ATTR(7),
	BNXT_RE_ATTR(8), BNXT_RE_ATTR(9), BNXT_RE_ATTR(10), BNXT_RE_ATTR(11),
	BNXT_RE_ATTR(12), BNXT_RE_ATTR(13), BNXT_RE_ATTR(14), BNXT_RE_ATTR(15),
	BNXT_RE_ATTR(16), BNXT_RE_ATTR(17), BNXT_RE_ATTR(18),
};

static_assert(ARRAY_SIZE(bnxt_re_attrs) == BNXT_RE_NR_SETTINGS);

static void bnxt_re_configfs_release(struct config_item *item)
{
	kfree(to_bnxt_re_configfs_dir(item));
}

static struct configfs_item_operations bnxt_re_dir_ops = {
	.release = bnxt_re_configfs_release,
};

static struct configfs_attribute *bnxt_re_lists[BNXT_RE_SETTING_GROUPS][BNXT_RE_NR_SETTINGS + 1];
static struct config_item_type bnxt_re_group_types[BNXT_RE_SETTING_GROUPS];

static const struct config_item_type bnxt_re_function_type = {
	.ct_owner = THIS_MODULE,
	.ct_item_ops = &bnxt_re_dir_ops,
};

static const struct config_item_type bnxt_re_top_type = {
	.ct_owner = THIS_MODULE,
};

static struct configfs_subsystem bnxt_re_subsystem;

static struct bnxt_re_configfs_dir *bnxt_re_configfs_alloc(struct bnxt_re_settings *settings,
							   const char *name,
							   const struct config_item_type *type)
{
	struct bnxt_re_configfs_dir *dir;

	dir = kzalloc_obj(*dir);
	if (!dir)
		return NULL;

	dir->settings = settings;
	config_group_init_type_name(&dir->group, name, type);
	return dir;
}

static void bnxt_re_configfs_put(struct bnxt_re_configfs_dir *dir)
{
	configfs_remove_default_groups(&dir->group);
	config_group_put(&dir->group);
}

/**
 * bnxt_re_configfs_up() - create the function's directory, unless an earlier device has
 * @ibdev: the device
 *
 * The directory is named after the PCI function, and stays until
 * bnxt_re_configfs_remove(). It is not created when the function is bound, because
 * that may happen under RTNL, which other users of configfs take inside its locks.
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_configfs_up(struct ib_device *ibdev)
{
	struct bnxt_re_en *en = to_bnxt_re_dev(ibdev)->en;
	struct bnxt_re_settings *settings = &en->settings;
	struct bnxt_re_configfs_dir *dir, *child;
	int err;

	if (settings->configfs)
		return 0;

	dir = bnxt_re_configfs_alloc(settings, pci_name(en->pdev), &bnxt_re_function_type);
	if (!dir)
		return -ENOMEM;

	for (int group = 0; group < BNXT_RE_SETTING_GROUPS; group++) {
		child = bnxt_re_configfs_alloc(settings, bnxt_re_setting_groups[group],
					       &bnxt_re_group_types[group]);
		if (!child) {
			err = -ENOMEM;
			goto err_put;
		}
		configfs_add_default_group(&child->group, &dir->group);
	}

	err = configfs_register_group(&bnxt_re_subsystem.su_group, &dir->group);
	if (err)
		goto err_put;

	settings->configfs = dir;
	return 0;

err_put:
	bnxt_re_configfs_put(dir);
	return err;
}

/**
 * bnxt_re_configfs_remove() - remove a function's directory, if it has one
 * @settings: the settings of the function, which will have no further device
 *
 * Files that are still open fail from now on.
 *
 * Context: May sleep. Waits for reads and writes of the files.
 */
void bnxt_re_configfs_remove(struct bnxt_re_settings *settings)
{
	struct bnxt_re_configfs_dir *dir = settings->configfs;

	if (!dir)
		return;

	configfs_unregister_group(&dir->group);
	bnxt_re_configfs_put(dir);
	settings->configfs = NULL;
}

static void bnxt_re_configfs_fill_type(enum bnxt_re_setting_group group)
{
	struct config_item_type *type = &bnxt_re_group_types[group];
	unsigned int count = 0;

	type->ct_owner = THIS_MODULE;
	type->ct_item_ops = &bnxt_re_dir_ops;
	type->ct_attrs = bnxt_re_lists[group];

	for (unsigned int i = 0; i < BNXT_RE_NR_SETTINGS; i++) {
		const struct bnxt_re_setting *setting = &bnxt_re_setting_table[i];
		struct configfs_attribute *attr = &bnxt_re_attrs[i];

		if (setting->group != group)
			continue;

		attr->ca_name = setting->name;
		attr->ca_owner = THIS_MODULE;
		attr->ca_mode = setting->read_only ? 0444 : 0644;
		type->ct_attrs[count++] = attr;
	}
}

/**
 * bnxt_re_configfs_init() - create the module's directory
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_configfs_init(void)
{
	for (int group = 0; group < BNXT_RE_SETTING_GROUPS; group++)
		bnxt_re_configfs_fill_type(group);

	config_group_init_type_name(&bnxt_re_subsystem.su_group, KBUILD_MODNAME, &bnxt_re_top_type);
	mutex_init(&bnxt_re_subsystem.su_mutex);
	return configfs_register_subsystem(&bnxt_re_subsystem);
}

/**
 * bnxt_re_configfs_exit() - undo bnxt_re_configfs_init()
 *
 * Context: May sleep.
 */
void bnxt_re_configfs_exit(void)
{
	configfs_unregister_subsystem(&bnxt_re_subsystem);
}
