// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The table of settings, and the one way in which configfs and debugfs read and change them. */

#include "adapter/cc.h"
#include "adapter/settings.h"
#include "bnxt_re.h"

/* The names are those of Linux's driver, which existing scripts use. */
const char *const bnxt_re_setting_groups[BNXT_RE_SETTING_GROUPS] = {
	[BNXT_RE_GROUP_CC] = "cc_config",
	[BNXT_RE_GROUP_COALESCING] = "cq_coal_cfg",
};

/* hca-settings checks its file without the driver, so it knows these names and ranges too. */
const struct bnxt_re_setting bnxt_re_setting_table[] = {
	{ "enable_cc", BNXT_RE_GROUP_CC, BNXT_RE_CC_ENABLE },
	{ "run_avg_weight_g", BNXT_RE_GROUP_CC, BNXT_RE_CC_WEIGHT },
	{ "num_phase_per_state", BNXT_RE_GROUP_CC, BNXT_RE_CC_PHASES },
	{ "init_cr", BNXT_RE_GROUP_CC, BNXT_RE_CC_CURRENT_RATE },
	{ "init_tr", BNXT_RE_GROUP_CC, BNXT_RE_CC_TARGET_RATE },
	{ "tos_ecn", BNXT_RE_GROUP_CC, BNXT_RE_CC_ECN },
	{ "tos_dscp", BNXT_RE_GROUP_CC, BNXT_RE_CC_DSCP },
	{ "alt_vlan_pcp", BNXT_RE_GROUP_CC, BNXT_RE_CC_NOTICE_PRIORITY },
	{ "alt_vlan_dscp", BNXT_RE_GROUP_CC, BNXT_RE_CC_NOTICE_DSCP },
	{ "rtt", BNXT_RE_GROUP_CC, BNXT_RE_CC_ROUND_TRIP },
	{ "cc_mode", BNXT_RE_GROUP_CC, BNXT_RE_CC_MODE },
	{ "tcp_cp", BNXT_RE_GROUP_CC, BNXT_RE_CC_TCP_PROBABILITY },
	{ "tx_queue", BNXT_RE_GROUP_CC, BNXT_RE_CC_QUEUE, .read_only = true },
	{ "inactivity_cp", BNXT_RE_GROUP_CC, BNXT_RE_CC_IDLE_TIME },
	{ "enable", BNXT_RE_GROUP_COALESCING, .bits = BNXT_RE_COALESCING_ON, .max = 1 },
	{ "buf_maxtime", BNXT_RE_GROUP_COALESCING, .bits = BNXT_RE_COALESCE_TIME,
	  .min = 1, .max = BNXT_RE_COALESCE_MAX_TIME },
	{ "normal_maxbuf", BNXT_RE_GROUP_COALESCING, .bits = BNXT_RE_COALESCE_ENTRIES,
	  .min = 1, .max = BNXT_RE_COALESCE_MAX_ENTRIES },
	{ "during_maxbuf", BNXT_RE_GROUP_COALESCING, .bits = BNXT_RE_COALESCE_BUSY_ENTRIES,
	  .min = 1, .max = BNXT_RE_COALESCE_MAX_ENTRIES },
	{ "en_ring_idle_mode", BNXT_RE_GROUP_COALESCING, .bits = BNXT_RE_COALESCE_IDLE_MODE,
	  .max = 1 },
};

static_assert(ARRAY_SIZE(bnxt_re_setting_table) == BNXT_RE_NR_SETTINGS);

/**
 * bnxt_re_has_settings() - tell whether a device has a group of settings
 * @dev: the device, whose limits are known
 * @group: the group
 *
 * Context: Any.
 * Return: true if it has.
 */
bool bnxt_re_has_settings(const struct bnxt_re_dev *dev, enum bnxt_re_setting_group group)
{
	return group != BNXT_RE_GROUP_COALESCING || dev->caps.flags2 & BNXT_RE_CAP2_CQ_COALESCING;
}

/**
 * bnxt_re_setting_get() - read a setting
 * @settings: the settings of a function
 * @setting: an entry of bnxt_re_setting_table
 * @value: receives it
 *
 * Context: May sleep. Takes @settings->lock.
 * Return: 0; -ENODEV while the function has no device; -EOPNOTSUPP if the device lacks
 * the setting; or the error of a command.
 */
int bnxt_re_setting_get(struct bnxt_re_settings *settings, const struct bnxt_re_setting *setting,
			u64 *value)
{
	guard(mutex)(&settings->lock);

	if (!settings->dev)
		return -ENODEV;
	if (!bnxt_re_has_settings(settings->dev, setting->group))
		return -EOPNOTSUPP;

	if (setting->group == BNXT_RE_GROUP_CC)
		return bnxt_re_cc_get(settings->dev, setting->cc, value);

	*value = (settings->coalescing & setting->bits) >> __ffs(setting->bits);
	return 0;
}

static int bnxt_re_coalescing_set(struct bnxt_re_settings *settings,
				  const struct bnxt_re_setting *setting, u64 value)
{
	unsigned long others = settings->coalescing & ~setting->bits;

	if (value < setting->min || value > setting->max)
		return -EINVAL;

	/* The creation of a CQ reads this word without the lock. */
	WRITE_ONCE(settings->coalescing, others | value << __ffs(setting->bits));
	return 0;
}

/**
 * bnxt_re_setting_set() - change a setting, for later devices of the function too
 * @settings: the settings of a function
 * @setting: an entry of bnxt_re_setting_table
 * @value: its new value
 *
 * Context: May sleep. Takes @settings->lock.
 * Return: 0; -ENODEV while the function has no device; -EOPNOTSUPP if the device lacks
 * the setting or may not change it; -EINVAL for a value that is out of range; or the
 * error of a command.
 */
int bnxt_re_setting_set(struct bnxt_re_settings *settings, const struct bnxt_re_setting *setting,
			u64 value)
{
	guard(mutex)(&settings->lock);

	if (!settings->dev)
		return -ENODEV;
	if (setting->read_only || !bnxt_re_has_settings(settings->dev, setting->group))
		return -EOPNOTSUPP;

	if (setting->group == BNXT_RE_GROUP_CC)
		return bnxt_re_cc_set(settings->dev, setting->cc, value);

	return bnxt_re_coalescing_set(settings, setting, value);
}

/**
 * bnxt_re_settings_up() - let the function's settings be read and changed through a device
 * @ibdev: the device, whose firmware runs
 *
 * This precedes the registration, because udev writes settings as soon as it hears of that.
 *
 * Context: May sleep. Takes the lock of the settings.
 * Return: 0.
 */
int bnxt_re_settings_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_settings *settings = &dev->en->settings;

	guard(mutex)(&settings->lock);

	settings->dev = dev;
	return 0;
}

/**
 * bnxt_re_settings_down() - undo bnxt_re_settings_up()
 * @ibdev: the device
 *
 * Context: May sleep. Waits for those who are reading or changing a setting.
 */
void bnxt_re_settings_down(struct ib_device *ibdev)
{
	struct bnxt_re_settings *settings = &to_bnxt_re_dev(ibdev)->en->settings;

	guard(mutex)(&settings->lock);

	settings->dev = NULL;
}
