/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The TCP and UDP ports that compat_mode takes from the host. */
#ifndef ERDMA_COMPAT_MODE_PORTS_H
#define ERDMA_COMPAT_MODE_PORTS_H

#include <linux/types.h>

u16 erdma_reserved_port(u32 qpn);
int erdma_ports_init(void);
void erdma_ports_exit(void);

#endif
