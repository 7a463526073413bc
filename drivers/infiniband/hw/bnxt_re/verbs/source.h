/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_SOURCE_H
#define BNXT_RE_VERBS_SOURCE_H

#include "bnxt_re.h"
#include "verbs/context.h"

/**
 * struct bnxt_re_source - a source of notifications, which is a CQ or an SRQ
 * @obj: its entry in the device's table; that id is the handle that notifications carry
 * @hw: its record in the firmware
 * @is_srq: it is an SRQ
 * @toggle: the toggle bits of the last notification, which an arm doorbell has to repeat
 * @tally: picks which of the doorbells that concern notifications are paced
 * @map: the page that passes @toggle on to user space, on P7 only
 */
struct bnxt_re_source {
	struct hca_obj *obj;
	struct bnxt_re_object hw;
	bool is_srq;
	u8 toggle;
	u16 tally;
	struct bnxt_re_map *map;
};

int bnxt_re_source_alloc(struct bnxt_re_dev *dev, struct bnxt_re_source *source,
			 struct bnxt_re_ucontext *uctx);
int bnxt_re_source_publish(struct bnxt_re_dev *dev, struct bnxt_re_source *source);
void bnxt_re_source_withdraw(struct bnxt_re_dev *dev, struct bnxt_re_source *source);
void bnxt_re_source_free(struct bnxt_re_dev *dev, struct bnxt_re_source *source);
struct bnxt_re_source *bnxt_re_source_get(struct bnxt_re_dev *dev, bool is_srq, u32 id);
void bnxt_re_source_notification(struct bnxt_re_dev *dev, const struct bnxt_re_event *event);

#endif
