/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_VERBS_PRIORITY_TAG_H
#define BNXT_RE_VERBS_PRIORITY_TAG_H

struct ib_device;

int bnxt_re_priority_tags_up(struct ib_device *ibdev);
void bnxt_re_priority_tags_down(struct ib_device *ibdev);

#endif
