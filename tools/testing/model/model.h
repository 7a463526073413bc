/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the core offers to an adapter model. One process is one PCI function. */
#ifndef MODEL_H
#define MODEL_H

#include "util.h"

#define PCI_BARS	6

/**
 * struct adapter - one value of --adapter
 * @name: that value
 * @variant: for the callbacks, where several adapters share them
 * @vendor: PCI identity
 * @device: PCI identity
 * @class: PCI class, subclass and interface
 * @bar_size: a power of two at an even index is a 64-bit memory BAR
 * @msix_bar: a BAR that holds nothing but the MSI-X table and pending bits
 * @vectors: size of the MSI-X table
 * @atomics: the function comes out of reset as an AtomicOp requester
 * @part_number: optional; gives the function vital product data
 * @serial: optional; the serial number, which all functions of an adapter share
 * @init: called once, with the options set and before the guest starts
 * @read: register read of 1 to 8 bytes
 * @write: register write of 1 to 8 bytes
 * @reset: machine reset or FLR: forget everything, and report no leak
 * @control: optional; a request that the core does not know. Returns NULL for
 *	success, or the text of the error.
 * @receive: optional; an Ethernet frame from the second model
 * @far_end: optional; the second model has pulled its end of the cable, or plugged it in
 * @hear: optional; news from the sibling. Without this an adapter has only one function.
 * @next: for the core
 */
struct adapter {
	const char *name;
	int variant;
	u16 vendor;
	u16 device;
	u32 class;
	u64 bar_size[PCI_BARS];
	int msix_bar;
	unsigned int vectors;
	bool atomics;
	const char *part_number;
	u64 serial;
	void (*init)(void);
	u64 (*read)(int bar, u64 offset, unsigned int size);
	void (*write)(int bar, u64 offset, u64 value, unsigned int size);
	void (*reset)(void);
	const char *(*control)(int argc, char **argv);
	void (*receive)(const void *frame, size_t size);
	void (*far_end)(bool plugged);
	void (*hear)(unsigned int news);
	struct adapter *next;
};

void adapter_register(struct adapter *a);

/* Runs the function that follows before main(), to register adapters. */
#define __constructor	__attribute__((__constructor__))

extern const struct adapter *adapter;
extern u8 adapter_mac[6];

/* The driver broke a rule of the hardware. The test fails; the model goes on. */
__printf(1, 2) void violation(const char *fmt, ...);
/* A violation unless @ok, which is returned. */
__printf(2, 3) bool expect(bool ok, const char *fmt, ...);
/* A line on stderr under --set verbose=1. */
__printf(1, 2) void debug(const char *fmt, ...);
/* One line of the answer to the current control request. */
__printf(1, 2) void answer(const char *fmt, ...);

/*
 * Counters come into being when first named, so name them in init(). The
 * pointer stays valid. The core keeps register_reads, register_writes,
 * commands, interrupts, interrupts.N and violations.
 */
__printf(1, 2) u64 *counter(const char *fmt, ...);
/* Shows *@value among the counters. */
__printf(2, 3) void counter_at(u64 *value, const char *fmt, ...);

enum doorbell_kind { DOORBELL_SQ, DOORBELL_RQ, DOORBELL_SRQ, DOORBELL_CQ, DOORBELL_OTHER };

/* Counts in "doorbells" and in "doorbells.KIND". */
void count_doorbell(enum doorbell_kind kind);

/*
 * Declares, in init(), a number that --set and "set" change, and "get" reads.
 * *@value holds the default, and is updated at once if --set named it.
 */
void option(const char *name, u64 *value);

/* Names an object, live or not. With no @kind it names nothing. */
struct obj_ref {
	const struct obj_kind *kind;
	u32 id;
};

/* Live objects of one kind, by id: static struct obj_kind qps = { .name = "qp" }; */
struct obj_kind {
	const char *name;
	/* Optional: whether @object keeps @other in use. */
	bool (*uses)(const void *object, struct obj_ref other);
	unsigned int count;
	/* For the core. */
	struct obj **buckets;
	struct obj_kind *next;
};

/* Returns @size zeroed bytes; or NULL, after a violation, if @id is live. */
void *obj_new(struct obj_kind *kind, u32 id, size_t size);
/* NULL if @id is not live; obj_use() makes that a violation by @user, unless excused. */
void *obj_find(struct obj_kind *kind, u32 id);
void *obj_use(struct obj_kind *kind, u32 id, const char *user);
u32 obj_id(const void *object);
void obj_free(void *object);
/* The lowest id from @first on that is not live. */
u32 obj_unused_id(struct obj_kind *kind, u32 first);
/* Iterates, from NULL to NULL. Fetch the next before freeing @object. */
void *obj_next(struct obj_kind *kind, void *object);
/* Frees them all, after @release (which may be NULL) has seen each. */
void obj_clear(struct obj_kind *kind, void (*release)(void *object));
/* A violation if any is live @when, unless obj_excused(). */
void obj_expect_none(struct obj_kind *kind, const char *when);

/* Whether a fault has struck a command that creates, changes or destroys this object. */
bool obj_struck(const struct obj_kind *kind, u32 id);
/* The id starts afresh, unless an overtaken command gives it life. obj_new() calls this. */
void obj_begin_life(const struct obj_kind *kind, u32 id);
/* Whether @object may outlive its time: it is struck, or one that may uses it. */
bool obj_excused(const void *object);
/* For a destroy that is refused: if all of its users are excused, strikes @object too. */
bool obj_excuse_refusal(const void *object);
/* Whether a later command has run before the one that is running. */
bool command_was_overtaken(void);

enum fault { FAULT_NONE, FAULT_FAIL, FAULT_DROP, FAULT_DELAY };

/**
 * struct firmware_ops - how an adapter takes commands
 * @in_order: a delayed command holds up those behind it
 * @subject: the object that a command creates, changes or destroys, if it names one
 * @serve: it is the command's turn. FAULT_NONE: run and answer it. FAULT_FAIL:
 *	answer with an error and do nothing. FAULT_DROP: neither run nor answer it.
 */
struct firmware_ops {
	bool in_order;
	struct obj_ref (*subject)(const void *command);
	void (*serve)(const void *command, enum fault fault);
};

/* Call in init(). */
void firmware_init(const struct firmware_ops *ops);
/* Counts a command, and serves a copy of it: at once, unless a fault holds it up. */
void firmware_submit(const void *command, size_t size);
/*
 * Call when the driver takes its rings away or resets the function. Strikes the
 * commands that wait, and returns whether no destroy could have got through.
 */
bool firmware_abandon(void);
/* Forgets the commands that wait, and all that faults have excused. */
void firmware_discard(void);

/* From "fault dead" to "fault clear". The transport stops by itself. */
bool fault_dead(void);
/* For an adapter's own kind of reset; the core calls it for a PCI reset. */
void fault_forget(void);

/* A zeroed timer with @fn set is ready for use. Cancel it before freeing it. */
struct timer {
	void (*fn)(struct timer *timer);
	/* For the core. */
	u64 due;
	struct timer *next;
	bool pending;
};

/* (Re)starts it. With 0 it runs before the guest's next access is served. */
void timer_start(struct timer *timer, unsigned int ms);
void timer_cancel(struct timer *timer);
u64 now_us(void);

/* To the second model, if there is one. */
void wire_send_frame(const void *frame, size_t size);
void wire_plug(bool plugged);

/* Whether the adapter has two functions. The one that starts first is function 0. */
bool sibling_exists(void);
/* Whether the other one is function 0. */
bool sibling_is_first(void);
/* Zeroed memory that both functions see, if they ask for it in the same order in init(). */
void *sibling_share(size_t size);
/* The sibling, if there is one, hears @news before it serves a later control request. */
void sibling_tell(unsigned int news);

bool pci_bus_master(void);
bool pci_msix_enabled(void);
void pci_interrupt(unsigned int vector);

/*
 * DMA to an address that is not mapped for that direction, or with bus
 * mastering off, is a violation that names @what; the result is false and a
 * read gives zeroes. A range may span mappings.
 */
bool dma_read(u64 addr, void *buf, size_t len, const char *what);
bool dma_write(u64 addr, const void *buf, size_t len, const char *what);
u64 dma_read64(u64 addr, const char *what);
/* Writes a ring entry; the aligned 32 bits at @flag_offset become visible last. */
bool dma_publish(u64 addr, const void *entry, size_t len, size_t flag_offset, const char *what);
/* The same check of the mapping, with no access. */
bool dma_check(u64 addr, size_t len, bool write, const char *what);

#endif
