// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Makes every PCI function say that it could have virtual functions. QEMU hides
 * the SR-IOV capability from a guest, so a model cannot say that itself.
 */
#include <linux/device.h>
#include <linux/kprobes.h>
#include <linux/module.h>

#define TOTAL_VFS	8

static bool enabled;
module_param(enabled, bool, 0444);
MODULE_PARM_DESC(enabled, "Say instead that the virtual functions exist");

static int answer(struct kretprobe_instance *call, struct pt_regs *regs)
{
	regs_set_return_value(regs, TOTAL_VFS);
	return 0;
}

static struct kretprobe probe = {
	.handler = answer,
};

static int pretend(struct kretprobe *unplaced)
{
	unplaced->kp.symbol_name = enabled ? "pci_num_vf" : "pci_sriov_get_totalvfs";
	return register_kretprobe(unplaced);
}

module_driver(probe, pretend, unregister_kretprobe);

MODULE_DESCRIPTION("Pretend that PCI functions support SR-IOV");
MODULE_LICENSE("Dual BSD/GPL");
