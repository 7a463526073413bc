/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef BNXT_RE_CONFIGFS_H
#define BNXT_RE_CONFIGFS_H

struct bnxt_re_settings;
struct ib_device;

#if IS_ENABLED(CONFIG_CONFIGFS_FS)

int bnxt_re_configfs_init(void);
void bnxt_re_configfs_exit(void);
int bnxt_re_configfs_up(struct ib_device *ibdev);
void bnxt_re_configfs_remove(struct bnxt_re_settings *settings);

#else

static inline int bnxt_re_configfs_init(void)
{
	return 0;
}

static inline void bnxt_re_configfs_exit(void)
{
}

static inline int bnxt_re_configfs_up(struct ib_device *ibdev)
{
	return 0;
}

static inline void bnxt_re_configfs_remove(struct bnxt_re_settings *settings)
{
}

#endif

#endif
