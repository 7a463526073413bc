// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Configuration space and interrupts. QEMU emulates the MSI-X table itself. */
#include <linux/pci_regs.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "core.h"

#define CAP_EXPRESS	0x40
#define CAP_MSIX	0x80
#define CAP_VPD		0x90
#define CAP_SERIAL	0x100

static u8 config[PCI_CONFIG_SIZE], writable[PCI_CONFIG_SIZE];
static u64 *interrupts;

static struct {
	int eventfd;
	bool pending;
	u64 *count;
} vectors[MAX_VECTORS];

static void define(unsigned int offset, unsigned int size, u64 value, u64 write_mask)
{
	memcpy(config + offset, &value, size);
	memcpy(writable + offset, &write_mask, size);
}

static void define_capabilities(void)
{
	u64 link = PCI_EXP_LNKCAP_SLS_8_0GB | FIELD_PREP(PCI_EXP_LNKCAP_MLW, 16);

	define(PCI_STATUS, 2, PCI_STATUS_CAP_LIST, 0);
	define(PCI_CAPABILITY_LIST, 1, CAP_EXPRESS, 0);

	define(CAP_EXPRESS, 2, PCI_CAP_ID_EXP | CAP_MSIX << 8, 0);
	define(CAP_EXPRESS + PCI_EXP_FLAGS, 2, 2, 0);
	define(CAP_EXPRESS + PCI_EXP_DEVCAP, 4, PCI_EXP_DEVCAP_FLR | PCI_EXP_DEVCAP_RBER, 0);
	define(CAP_EXPRESS + PCI_EXP_DEVCTL, 2, PCI_EXP_DEVCTL_RELAX_EN, ~PCI_EXP_DEVCTL_BCR_FLR);
	define(CAP_EXPRESS + PCI_EXP_LNKCAP, 4, link, 0);
	define(CAP_EXPRESS + PCI_EXP_LNKSTA, 2, link, 0);
	define(CAP_EXPRESS + PCI_EXP_DEVCTL2, 2,
	       adapter->atomics ? PCI_EXP_DEVCTL2_ATOMIC_REQ : 0, ~0);

	define(CAP_MSIX, 2, PCI_CAP_ID_MSIX | (adapter->part_number ? CAP_VPD << 8 : 0), 0);
	define(CAP_MSIX + PCI_MSIX_FLAGS, 2, adapter->vectors - 1,
	       PCI_MSIX_FLAGS_ENABLE | PCI_MSIX_FLAGS_MASKALL);
	define(CAP_MSIX + PCI_MSIX_TABLE, 4, adapter->msix_bar, 0);
	define(CAP_MSIX + PCI_MSIX_PBA, 4,
	       adapter->vectors * PCI_MSIX_ENTRY_SIZE | adapter->msix_bar, 0);

	if (adapter->part_number)
		define(CAP_VPD, 4, PCI_CAP_ID_VPD, PCI_VPD_ADDR_MASK << 8 * PCI_VPD_ADDR);
	if (adapter->serial) {
		/* This is version 1 of the capability, and the last one in the list. */
		define(CAP_SERIAL, 4, PCI_EXT_CAP_ID_DSN | 1 << 16, 0);
		define(CAP_SERIAL + 4, 8, adapter->serial, 0);
	}
}

static void define_config(void)
{
	u32 identity = adapter->vendor | (u32)adapter->device << 16;

	define(PCI_VENDOR_ID, 4, identity, 0);
	define(PCI_SUBSYSTEM_VENDOR_ID, 4, identity, 0);
	define(PCI_COMMAND, 2, 0,
	       PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER | PCI_COMMAND_INTX_DISABLE);
	define(PCI_CLASS_REVISION, 4, adapter->class << 8, 0);
	define(PCI_CACHE_LINE_SIZE, 1, 0, ~0);
	for (int bar = 0; bar < PCI_BARS; bar += 2)
		if (adapter->bar_size[bar])
			define(PCI_BASE_ADDRESS_0 + 4 * bar, 8,
			       PCI_BASE_ADDRESS_MEM_TYPE_64 | PCI_BASE_ADDRESS_MEM_PREFETCH,
			       -adapter->bar_size[bar]);
	define_capabilities();
}

void pci_init(void)
{
	interrupts = counter("interrupts");
	for (unsigned int i = 0; i < adapter->vectors; i++) {
		vectors[i].eventfd = -1;
		vectors[i].count = counter("interrupts.%u", i);
	}
	define_config();
}

void pci_reset(void)
{
	adapter->reset();
	fault_forget();
	for (unsigned int i = 0; i < adapter->vectors; i++)
		vectors[i].pending = false;
	define_config();
}

u64 pci_config_read(u64 offset, unsigned int size)
{
	return get_le(config + offset, size);
}

void pci_config_write(u64 offset, u64 value, unsigned int size)
{
	u64 mask = get_le(writable + offset, size);
	u64 merged = (pci_config_read(offset, size) & ~mask) | (value & mask);

	memcpy(config + offset, &merged, size);
	if (offset == CAP_EXPRESS + PCI_EXP_DEVCTL && (value & PCI_EXP_DEVCTL_BCR_FLR))
		pci_reset();
	if (offset == CAP_VPD + PCI_VPD_ADDR && adapter->part_number) {
		define(CAP_VPD + PCI_VPD_DATA, 4, vpd_read(value & PCI_VPD_ADDR_MASK), 0);
		define(offset, 2, value | PCI_VPD_ADDR_F, PCI_VPD_ADDR_MASK);
	}
}

bool pci_bus_master(void)
{
	return config[PCI_COMMAND] & PCI_COMMAND_MASTER;
}

bool pci_msix_enabled(void)
{
	return pci_config_read(CAP_MSIX + PCI_MSIX_FLAGS, 2) & PCI_MSIX_FLAGS_ENABLE;
}

/* QEMU gives a vector its eventfd when the guest first unmasks it. */
static void deliver(unsigned int vector)
{
	if (!vectors[vector].pending || vectors[vector].eventfd < 0)
		return;
	vectors[vector].pending = false;
	eventfd_write(vectors[vector].eventfd, 1);
}

void pci_set_vector(unsigned int vector, int eventfd)
{
	if (vectors[vector].eventfd >= 0)
		close(vectors[vector].eventfd);
	vectors[vector].eventfd = eventfd;
	deliver(vector);
}

void pci_interrupt(unsigned int vector)
{
	if (!expect(vector < adapter->vectors, "interrupt vector %u does not exist", vector))
		return;
	if (!pci_msix_enabled() || !pci_bus_master())
		return;
	++*interrupts;
	++*vectors[vector].count;
	vectors[vector].pending = true;
	deliver(vector);
}
