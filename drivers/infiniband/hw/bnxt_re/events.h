/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_EVENTS_H
#define BNXT_RE_EVENTS_H

#include "adapter/events.h"

extern const struct bnxt_re_event_ops bnxt_re_events;

#endif
