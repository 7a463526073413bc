/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The part of abi.h for a bnxt_en from before the auxiliary bus. */

/* Each call names a client. This is the number of the RoCE driver. */
#define BNXT_EN_ROCE		0

struct bnxt_ulp_ops {
	void (*ulp_async_notifier)(void *handle, struct hwrm_async_event_cmpl *event);
	void (*ulp_stop)(void *handle);
	void (*ulp_start)(void *handle);
	void (*ulp_sriov_config)(void *handle, int nr_vfs);
	void (*ulp_shutdown)(void *handle);
	void (*ulp_irq_stop)(void *handle);
	void (*ulp_irq_restart)(void *handle, struct bnxt_msix_entry *table);
};

struct bnxt_en_ops {
	int (*bnxt_register_device)(struct bnxt_en_dev *en, unsigned int client,
				    struct bnxt_ulp_ops *ops, void *handle);
	int (*bnxt_unregister_device)(struct bnxt_en_dev *en, unsigned int client);
	int (*bnxt_request_msix)(struct bnxt_en_dev *en, unsigned int client,
				 struct bnxt_msix_entry *table, int count);
	int (*bnxt_free_msix)(struct bnxt_en_dev *en, unsigned int client);
	int (*bnxt_send_fw_msg)(struct bnxt_en_dev *en, unsigned int client,
				struct bnxt_fw_msg *msg);
	int (*bnxt_register_fw_async_events)(struct bnxt_en_dev *en, unsigned int client,
					     unsigned long *ids, u16 highest);
};

struct bnxt_en_dev {
	struct net_device *net;
	struct pci_dev *pdev;
	u32 flags;
	struct bnxt_en_ops *en_ops;
	u64 unused_client[5];
	int l2_db_size;
	int unused_doorbells;
};

struct bnxt_en_dev *bnxt_ulp_probe(struct net_device *netdev);
