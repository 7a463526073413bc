// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ib_core turns link changes into port events. */
#include <rdma/ib_verbs.h>

const void *probe = ib_dispatch_port_state_event;
