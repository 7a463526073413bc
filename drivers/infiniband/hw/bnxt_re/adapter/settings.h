/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What an administrator or DCB has chosen for a function. It outlasts each device. */
#ifndef BNXT_RE_ADAPTER_SETTINGS_H
#define BNXT_RE_ADAPTER_SETTINGS_H

#include <linux/types.h>

#include "hw/cc.h"

/* This bit of bnxt_re_settings.coalescing lies beside the fields of the command. */
#define BNXT_RE_COALESCING_ON BIT(31)

/**
 * struct bnxt_re_settings - the settings of a function
 * @coalescing: how new CQs coalesce their entries; 0 until the first device has set
 *		the default
 * @cc_written: a bit for each entry of @cc that has been set
 * @cc: the settings of congestion control, which the firmware loses when it is reset
 * @gsi_dscp: the DSCP of management packets
 */
struct bnxt_re_settings {
	unsigned long coalescing;
	unsigned long cc_written;
	u16 cc[BNXT_RE_CC_SETTINGS];
	u8 gsi_dscp;
};

#endif
