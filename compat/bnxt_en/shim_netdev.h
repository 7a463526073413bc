/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * A bnxt_en from before the auxiliary bus is called through a table of functions.
 * netdev.c does the rest of the binding.
 */

static inline int compat_en_send_msg(struct bnxt_en_dev *edev, struct bnxt_fw_msg *msg)
{
	return edev->en_ops->bnxt_send_fw_msg(edev, BNXT_EN_ROCE, msg);
}

static inline void compat_en_register_events(struct bnxt_en_dev *edev, unsigned long *ids,
					     u16 highest)
{
	edev->en_ops->bnxt_register_fw_async_events(edev, BNXT_EN_ROCE, ids, highest);
}

#define bnxt_send_msg			compat_en_send_msg
#define bnxt_register_async_events	compat_en_register_events
