/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The part of abi.h for a bnxt_en that is on the auxiliary bus. */

struct bnxt_ulp_ops {
#ifdef BNXT_EN_PASSES_EVENTS
	void (*ulp_async_notifier)(void *handle, struct hwrm_async_event_cmpl *event);
	void (*ulp_irq_stop)(void *handle, bool firmware_was_reset);
#else
	void (*ulp_irq_stop)(void *handle);
#endif
	void (*ulp_irq_restart)(void *handle, struct bnxt_msix_entry *table);
};

/* bnxt_en allocates the next two structs, so their later members are left out. */
struct bnxt_ulp {
	void *unused_pointers[3];
	u16 unused_id;
	u16 msix_requested;
};

struct bnxt_aux_priv {
	struct auxiliary_device aux_dev;
	struct bnxt_en_dev *edev;
};

struct bnxt_en_dev {
	struct net_device *net;
	struct pci_dev *pdev;
	struct bnxt_msix_entry msix_entries[64];
	u32 flags;
	struct bnxt_ulp *ulp_tbl;
	int l2_db_size;
	int unused_doorbells[2];
	u16 chip_num;
	u16 hw_ring_stats_size;
	u16 unused_port;
	unsigned long en_state;
	void *unused_bar;
	u16 unused_counts[2];
	struct mutex unused_lock; /* Only bnxt_en takes this lock. */
};

int bnxt_register_dev(struct bnxt_en_dev *en, struct bnxt_ulp_ops *ops, void *handle);
void bnxt_unregister_dev(struct bnxt_en_dev *en);
int bnxt_send_msg(struct bnxt_en_dev *en, struct bnxt_fw_msg *msg);
#ifdef BNXT_EN_PASSES_EVENTS
void bnxt_register_async_events(struct bnxt_en_dev *en, unsigned long *ids, u16 highest);
#endif
