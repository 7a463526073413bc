/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The stock provider's structures, after the headers that they take for granted. */
#ifndef HCA_ERDMA_STOCK_H
#define HCA_ERDMA_STOCK_H

#include <endian.h>
#include <util/mmio.h>
#include <util/udma_barrier.h>
#include <util/util.h>

#include "erdma_verbs.h"

#endif
