// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* One call sets up a high-resolution timer with its function. */
#include <linux/hrtimer.h>

const void *probe = hrtimer_setup;
