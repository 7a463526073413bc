/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Stands in for the kernel's header of this name, where that is missing or
 * describes another bnxt_en than the installed one. abi.h declares what the
 * installed module offers, and the shims give that the newest form. Each shim
 * builds on the one before it.
 */
#ifndef HCA_COMPAT_BNXT_ULP_H
#define HCA_COMPAT_BNXT_ULP_H

#include <bnxt_en/abi.h>

#ifdef BNXT_EN_BY_NETDEV
#include <bnxt_en/shim_netdev.h>
#endif

#ifdef BNXT_EN_NEEDS_RTNL
#include <bnxt_en/shim_rtnl.h>
#endif

#ifdef BNXT_EN_KEEPS_EVENTS
#include <bnxt_en/shim_events.h>
#endif

#endif
