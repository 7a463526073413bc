/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The driver's one table of event handlers. */
#ifndef ERDMA_EVENTS_H
#define ERDMA_EVENTS_H

#include "adapter/events.h"

extern const struct erdma_event_ops erdma_events;

#endif
