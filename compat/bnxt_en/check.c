// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * This file compiles only if abi.h agrees with the installed bnxt_en, whose types
 * describe.py has turned into the BTF_* macros. Keep each check on one line,
 * because describe.py finds what differs by the line numbers of the errors.
 */
#include "abi.h"

#define SAME_SIZE(tag) \
	static_assert(sizeof(struct tag) == BTF_SIZE_##tag)
#define SAME_MEMBER(tag, name) \
	static_assert(offsetof(struct tag, name) == BTF_OFFSET_##tag##__##name && \
		      __same_type(((struct tag *)0)->name, BTF_TYPE_##tag##__##name))
#define SAME_FUNCTION(name) \
	static_assert(__same_type(name, BTF_TYPE_##name))
#define SAME_TYPE(tag, name, type) \
	static_assert(__same_type(type, BTF_TYPE_##tag##__##name))

SAME_SIZE(bnxt_msix_entry);
SAME_MEMBER(bnxt_msix_entry, vector);
SAME_MEMBER(bnxt_msix_entry, ring_idx);
SAME_MEMBER(bnxt_msix_entry, db_offset);

SAME_SIZE(bnxt_fw_msg);
SAME_MEMBER(bnxt_fw_msg, msg);
SAME_MEMBER(bnxt_fw_msg, msg_len);
SAME_MEMBER(bnxt_fw_msg, resp);
SAME_MEMBER(bnxt_fw_msg, resp_max_len);
SAME_MEMBER(bnxt_fw_msg, timeout);

SAME_SIZE(bnxt_ulp_ops);
SAME_MEMBER(bnxt_ulp_ops, ulp_irq_stop);
SAME_MEMBER(bnxt_ulp_ops, ulp_irq_restart);
#ifdef BNXT_EN_PASSES_EVENTS
SAME_MEMBER(bnxt_ulp_ops, ulp_async_notifier);
#endif

SAME_SIZE(bnxt_en_dev);
SAME_MEMBER(bnxt_en_dev, net);
SAME_MEMBER(bnxt_en_dev, pdev);
SAME_MEMBER(bnxt_en_dev, flags);
SAME_MEMBER(bnxt_en_dev, l2_db_size);
SAME_TYPE(bnxt, state, unsigned long);

#ifdef BNXT_EN_BY_NETDEV

SAME_FUNCTION(bnxt_ulp_probe);
SAME_MEMBER(bnxt_en_dev, en_ops);
SAME_MEMBER(bnxt_ulp_ops, ulp_stop);
SAME_MEMBER(bnxt_ulp_ops, ulp_start);
SAME_MEMBER(bnxt_ulp_ops, ulp_shutdown);
SAME_MEMBER(bnxt_en_ops, bnxt_register_device);
SAME_MEMBER(bnxt_en_ops, bnxt_unregister_device);
SAME_MEMBER(bnxt_en_ops, bnxt_request_msix);
SAME_MEMBER(bnxt_en_ops, bnxt_free_msix);
SAME_MEMBER(bnxt_en_ops, bnxt_send_fw_msg);
SAME_MEMBER(bnxt_en_ops, bnxt_register_fw_async_events);
SAME_TYPE(bnxt, chip_num, u16);
SAME_TYPE(bnxt, hw_ring_stats_size, u16);
SAME_TYPE(bnxt, flags, u32);

#else

SAME_FUNCTION(bnxt_register_dev);
SAME_FUNCTION(bnxt_unregister_dev);
SAME_FUNCTION(bnxt_send_msg);
#ifdef BNXT_EN_PASSES_EVENTS
SAME_FUNCTION(bnxt_register_async_events);
#endif
SAME_MEMBER(bnxt_en_dev, msix_entries);
SAME_MEMBER(bnxt_en_dev, ulp_tbl);
SAME_MEMBER(bnxt_en_dev, chip_num);
SAME_MEMBER(bnxt_en_dev, hw_ring_stats_size);
SAME_MEMBER(bnxt_en_dev, en_state);
SAME_MEMBER(bnxt_ulp, msix_requested);
SAME_MEMBER(bnxt_aux_priv, aux_dev);
SAME_MEMBER(bnxt_aux_priv, edev);

#endif
