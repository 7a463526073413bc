// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Congestion control. The firmware holds the settings, and DCB may change them. */

#include <linux/unaligned.h>

#include "adapter/cc.h"
#include "bnxt_re.h"
#include "hw/hwrm.h"

#define BNXT_RE_CC_FIELD(member, bits) {			\
	offsetof(struct bnxt_re_cc_settings, member),		\
	offsetof(struct bnxt_re_cc_values, member), bits }

/* This says where each setting lies in the command and in the answer, and in which bits. */
static const struct bnxt_re_cc_field {
	u8 set_at;
	u8 get_at;
	u16 bits;
} bnxt_re_cc_fields[BNXT_RE_CC_SETTINGS] = {
	[BNXT_RE_CC_ENABLE] = BNXT_RE_CC_FIELD(enable, BIT(0)),
	[BNXT_RE_CC_WEIGHT] = BNXT_RE_CC_FIELD(weight, U8_MAX),
	[BNXT_RE_CC_PHASES] = BNXT_RE_CC_FIELD(phases, U8_MAX),
	[BNXT_RE_CC_CURRENT_RATE] = BNXT_RE_CC_FIELD(current_rate, U16_MAX),
	[BNXT_RE_CC_TARGET_RATE] = BNXT_RE_CC_FIELD(target_rate, U16_MAX),
	[BNXT_RE_CC_ECN] = BNXT_RE_CC_FIELD(tos, BNXT_RE_TOS_ECN),
	[BNXT_RE_CC_DSCP] = BNXT_RE_CC_FIELD(tos, BNXT_RE_TOS_DSCP),
	[BNXT_RE_CC_NOTICE_PRIORITY] = BNXT_RE_CC_FIELD(notice_priority, GENMASK(2, 0)),
	[BNXT_RE_CC_NOTICE_DSCP] = BNXT_RE_CC_FIELD(notice_dscp, GENMASK(5, 0)),
	[BNXT_RE_CC_ROUND_TRIP] = BNXT_RE_CC_FIELD(round_trip, GENMASK(13, 0)),
	[BNXT_RE_CC_MODE] = BNXT_RE_CC_FIELD(mode, U8_MAX),
	[BNXT_RE_CC_TCP_PROBABILITY] = BNXT_RE_CC_FIELD(tcp_probability, GENMASK(9, 0)),
	[BNXT_RE_CC_QUEUE] = BNXT_RE_CC_FIELD(queue, U8_MAX),
	[BNXT_RE_CC_IDLE_TIME] = BNXT_RE_CC_FIELD(idle_time, U16_MAX),
};

/* P4 takes the bare command. Later chips take it as the first of two records. */
static int bnxt_re_cc_send(struct bnxt_re_dev *dev, const struct bnxt_re_cc_settings *cc)
{
	struct bnxt_re_cmd_modify_cc req = {
		.first = {
			.magic = cpu_to_le16(BNXT_RE_RECORD_MAGIC),
			.flags = BNXT_RE_RECORD_REQUIRED | BNXT_RE_RECORD_MORE,
			.kind = cpu_to_le16(BNXT_RE_RECORD_COMMAND),
			.length = cpu_to_le16(sizeof(req.cc)),
			.chain_slots = sizeof(req) / BNXT_RE_SLOT,
		},
		.cc = *cc,
		.second = {
			.magic = cpu_to_le16(BNXT_RE_RECORD_MAGIC),
			.flags = BNXT_RE_RECORD_REQUIRED,
			.kind = cpu_to_le16(BNXT_RE_RECORD_CC_TUNING),
			.length = cpu_to_le16(sizeof(req.tuning)),
		},
	};

	if (dev->gen == BNXT_RE_P4)
		return bnxt_re_cmd(dev, BNXT_RE_OP_MODIFY_CC, &req.cc, NULL);

	/* Inside a record, a command states its size in bytes. */
	req.cc.hdr.slots = sizeof(req.cc);
	return bnxt_re_cmd(dev, BNXT_RE_OP_MODIFY_CC, &req, NULL);
}

/**
 * bnxt_re_cc_get() - ask the firmware for a setting of congestion control
 * @dev: the device
 * @setting: which one
 * @value: receives it
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_cc_get(struct bnxt_re_dev *dev, enum bnxt_re_cc_setting setting, u64 *value)
{
	const struct bnxt_re_cc_field *field = &bnxt_re_cc_fields[setting];
	struct bnxt_re_cc_answer answer;
	struct bnxt_re_cmd_hdr req = {};
	u16 word;
	int err;

	/* P4 answers with the bare values, and later chips with records around them. */
	if (dev->gen == BNXT_RE_P4)
		err = bnxt_re_cmd_query(dev, BNXT_RE_OP_QUERY_CC, &req, sizeof(req),
					&answer.cc, sizeof(answer.cc));
	else
		err = bnxt_re_cmd_query(dev, BNXT_RE_OP_QUERY_CC, &req, sizeof(req),
					&answer, sizeof(answer));
	if (err)
		return err;

	word = get_unaligned_le16((void *)&answer.cc + field->get_at);
	*value = (word & field->bits) >> __ffs(field->bits);
	return 0;
}

/**
 * bnxt_re_cc_set() - change a setting of congestion control, for later devices too
 * @dev: the device
 * @setting: which one
 * @value: its new value
 *
 * Context: May sleep. The caller holds the lock of the function's settings.
 * Return: 0 or an errno. It is -EOPNOTSUPP on a VF, which may only read.
 */
int bnxt_re_cc_set(struct bnxt_re_dev *dev, enum bnxt_re_cc_setting setting, u64 value)
{
	const struct bnxt_re_cc_field *field = &bnxt_re_cc_fields[setting];
	struct bnxt_re_settings *settings = &dev->en->settings;
	struct bnxt_re_cc_settings cc = { .mask = cpu_to_le32(BIT(setting)) };
	int err;

	lockdep_assert_held(&settings->lock);

	if (dev->en->is_vf)
		return -EOPNOTSUPP;
	if (value > field->bits >> __ffs(field->bits))
		return -EINVAL;

	put_unaligned_le16(value << __ffs(field->bits), (void *)&cc + field->set_at);
	err = bnxt_re_cc_send(dev, &cc);
	if (err)
		return err;

	settings->cc[setting] = value;
	__set_bit(setting, &settings->cc_written);
	return 0;
}

static bool bnxt_re_cc_is_on_by_default(struct bnxt_re_dev *dev)
{
	return dev->gen != BNXT_RE_P4 && !dev->en->is_vf;
}

static int bnxt_re_cc_switch(struct bnxt_re_dev *dev, bool on)
{
	const struct bnxt_re_cc_settings cc = {
		.mask = cpu_to_le32(BIT(BNXT_RE_CC_ENABLE) | BIT(BNXT_RE_CC_ECN)),
		.enable = on,
		.tos = FIELD_PREP(BNXT_RE_TOS_ECN, on),
	};

	return bnxt_re_cc_send(dev, &cc);
}

/*
 * The device is registered, so udev may be writing settings already. One that it has
 * written before this is restored like any other, and one that it writes later waits.
 */
static void bnxt_re_cc_restore(struct bnxt_re_dev *dev)
{
	struct bnxt_re_settings *settings = &dev->en->settings;
	unsigned int setting;

	guard(mutex)(&settings->lock);

	if (bnxt_re_cc_is_on_by_default(dev))
		bnxt_re_cc_switch(dev, true);
	for_each_set_bit(setting, &settings->cc_written, BNXT_RE_CC_SETTINGS)
		bnxt_re_cc_set(dev, setting, settings->cc[setting]);
}

/**
 * bnxt_re_cc_up() - turn congestion control on, and restore the administrator's settings
 * @ibdev: the device
 *
 * Only a physical function of a P5 or later chip turns it on and off.
 *
 * Context: May sleep. Takes the lock of the function's settings.
 * Return: 0. The device has users by now, and works even if the firmware refuses.
 */
int bnxt_re_cc_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	bnxt_re_cc_restore(dev);
	if (bnxt_re_cc_is_on_by_default(dev)) {
		bnxt_re_en_listen(dev->en, dev);
		bnxt_re_en_subscribe(dev->en, BIT(BNXT_RE_HWRM_EVENT_DCB));
	}
	return 0;
}

/**
 * bnxt_re_cc_down() - stop following DCB, and turn congestion control off
 * @ibdev: the device
 *
 * Context: May sleep.
 */
void bnxt_re_cc_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	bnxt_re_en_listen(dev->en, NULL);
	if (!bnxt_re_cc_is_on_by_default(dev))
		return;

	bnxt_re_cc_switch(dev, false);
	bnxt_re_en_subscribe(dev->en, 0);
}
