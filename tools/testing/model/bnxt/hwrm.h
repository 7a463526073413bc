/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* HWRM, the firmware channel that bnxt_en owns and lends to the RoCE driver. */
#ifndef BNXT_HWRM_H
#define BNXT_HWRM_H

#include "util.h"

enum hwrm_op {
	HWRM_VERSION = 0x00,
	HWRM_INTERFACE_CHANGE = 0x0d,
	HWRM_CONFIGURE_VF = 0x0f,
	HWRM_RESET_FUNCTION = 0x11,
	HWRM_CAPABILITIES = 0x15,
	HWRM_CONFIGURATION = 0x16,
	HWRM_CONFIGURE_PF = 0x17,
	HWRM_DRIVER_LEAVES = 0x1a,
	HWRM_DRIVER_ARRIVES = 0x1d,
	HWRM_PORT_STATS = 0x23,
	HWRM_LINK_STATE = 0x27,
	HWRM_LINK_SPEEDS = 0x2a,
	HWRM_PORT_QUEUES = 0x30,
	HWRM_NEW_VNIC = 0x40,
	HWRM_FREE_VNIC = 0x41,
	HWRM_CONFIGURE_VNIC = 0x42,
	HWRM_NEW_RING = 0x50,
	HWRM_FREE_RING = 0x51,
	HWRM_COALESCING_LIMITS = 0x54,
	HWRM_NEW_RING_GROUP = 0x60,
	HWRM_NEW_RSS_CONTEXT = 0x70,
	HWRM_NEW_FILTER = 0x90,
	HWRM_FREE_FILTER = 0x91,
	HWRM_NEW_STATS = 0xb0,
	HWRM_FREE_STATS = 0xb1,
	HWRM_MORE_PORT_STATS = 0xb4,
	HWRM_RESOURCE_LIMITS = 0x190,
	HWRM_BACKING_STORE = 0x192,
	HWRM_PACING = 0x1a6,
	HWRM_NEW_LAG = 0x1b0,
	HWRM_CHANGE_LAG = 0x1b1,
	HWRM_FREE_LAG = 0x1b2,
	HWRM_SHOW_LAG = 0x1b3,
};

enum hwrm_status {
	HWRM_OK = 0,
	HWRM_FAILED = 1,
	HWRM_INVALID = 2,
	HWRM_EXHAUSTED = 4,
	HWRM_UNSUPPORTED = 0xffff,
};

#define HWRM_POINTER_MAGIC	0x4321
#define HWRM_NO_RING		0xffff
#define HWRM_WINDOW		128
#define HWRM_MAX_REQUEST	512
#define HWRM_MAX_ANSWER		256

/* The register window holds this, or, until the driver knows better, the request. */
struct hwrm_pointer {
	u16 op;
	u16 magic;
	u16 target;
	u16 length;
	u64 address;
};

struct hwrm_request {
	u16 op;
	u16 done_ring;
	u16 sequence;
	u16 target;
	u64 answer_address;
};

struct hwrm_answer {
	u16 status;
	u16 op;
	u16 sequence;
	u16 length;
};

enum ring_type {
	RING_COMPLETION,
	RING_TRANSMIT,
	RING_RECEIVE,
	RING_P4_ROCE,
	RING_AGGREGATE,
	RING_NOTIFY,
};

#define RING_BY_MSIX	2

struct hwrm_new_ring {
	struct hwrm_request head;
	u32 valid_fields;
	u8 type;
	u8 unused0[3];
	u64 root;
	u32 first_byte;
	u8 page_shift;
	u8 levels;
	u16 unused1;
	u32 entries;
	u16 vector;
	u16 completion_ring;
	u8 unused2[6];
	u16 notify_ring;
	u8 unused3[20];
	u8 interrupt_mode;
	u8 unused4[3];
	u64 handle;
};

struct hwrm_free_ring {
	struct hwrm_request head;
	u8 type;
	u8 unused;
	u16 id;
};

struct hwrm_new_ring_group {
	struct hwrm_request head;
	u16 completion_ring;
	u16 receive_ring;
};

#define VNIC_BY_ID		BIT(2)

struct hwrm_new_vnic {
	struct hwrm_request head;
	u32 flags;
	u16 unused;
	u16 id;
};

#define VNIC_ROCE_ONLY		BIT(4)
#define VNIC_HAS_FRAME_SIZE	BIT(4)
#define VNIC_HAS_QP		BIT(10)

/* P4 names a group of rings; later chips name the rings. */
struct hwrm_configure_vnic {
	struct hwrm_request head;
	u32 flags;
	u32 valid_fields;
	u16 id;
	u16 ring_group;
	u8 unused0[6];
	u16 frame_size;
	u16 receive_ring;
	u16 completion_ring;
	u32 unused1;
	u32 qp;
};

struct hwrm_new_filter {
	struct hwrm_request head;
	u32 flags;
	u32 valid_fields;
	u8 mac[6];
};

#define FUNCTION_EXT2_LAG	BIT(10)
#define FIRST_NPAR		2	/* of the types of a port's partition */
#define LAG_NO_GROUP		0xff
#define LAG_GROUP_FIELDS	GENMASK(2, 0)

struct hwrm_lag_ports {
	u8 valid_fields;
	u8 active;
	u8 members;
	u8 mode;
};

struct hwrm_new_lag {
	struct hwrm_request head;
	struct hwrm_lag_ports ports;
};

/* Only a change has the ports. */
struct hwrm_lag {
	struct hwrm_request head;
	u8 id;
	struct hwrm_lag_ports ports;
};

/* As a request's target, this is function 1. */
#define SECOND_FUNCTION_ID	2

#define STATS_FOR_ROCE	1

struct hwrm_new_stats {
	struct hwrm_request head;
	u64 address;
	u32 period_ms;
	u8 purpose;
	u8 unused;
	u16 length;
};

/* The block that a statistics context keeps up to date, as 64-bit words. */
enum stats_word {
	STATS_RX_PACKETS = 0,
	STATS_RX_DISCARDS = 3,
	STATS_RX_BYTES = 5,
	STATS_TX_PACKETS = 8,
	STATS_TX_BYTES = 13,
	STATS_WORDS = 20,
};

/* Every completion and notification ring has 16-byte entries of this outline. */
struct ring_entry {
	u16 type;
	u16 detail;
	u32 low;
	u32 phase;
	u32 high;
};

enum entry_type {
	ENTRY_TRANSMITTED = 0x00,
	ENTRY_RECEIVED = 0x11,
	ENTRY_HWRM_DONE = 0x20,
	ENTRY_ETHERNET_EVENT = 0x2e,
	ENTRY_CQ = 0x30,
	ENTRY_SRQ = 0x32,
	ENTRY_ROCE = 0x38,
};

#define ENTRY_TOGGLE		GENMASK(7, 6)
#define ENTRY_SRQ_LOW_WATER	BIT(8)

enum ethernet_event { EVENT_LINK = 0, EVENT_DCB = 3, EVENT_RESET = 8 };

#define RESET_MIN_WAIT		GENMASK(15, 8)	/* in the phase word; tenths of a second */
#define RESET_MAX_WAIT		GENMASK(31, 16)
#define RESET_ON_REQUEST	0x101
#define RESET_AFTER_CRASH	0x201

/* A descriptor of a transmit or receive ring. The completion repeats @own. */
struct frame_buffer {
	u16 flags;
	u16 length;
	u32 own;
	u64 address;
};

#define FRAME_HAS_OPTIONS	BIT(4)
#define FRAME_SILENT		BIT(7)
#define FRAME_DESCRIPTORS	GENMASK(12, 8)

/* Follows a frame's first descriptor. */
struct frame_options {
	u32 unused[3];
	u32 vlan;
};

#define FRAME_TAG		GENMASK(15, 0)
#define FRAME_TAGGED		BIT(28)

/* In the place of the type, in the second half of a receive's completion. */
#define RECEIVED_CHECKSUM_GOOD	BIT(1)

#endif
