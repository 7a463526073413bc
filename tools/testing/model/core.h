/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Between the parts of the core; adapter models do not include this. */
#ifndef MODEL_CORE_H
#define MODEL_CORE_H

#include "model.h"

#define PCI_CONFIG_SIZE	4096
#define MAX_VECTORS	2048

/* loop.c */
struct watch {
	int fd;
	bool want_write;
	void (*ready)(struct watch *watch);
};

void watch_add(struct watch *watch);
void watch_close(struct watch *watch);
void timers_run(void);
__noreturn void loop_run(void);
int unix_listen(const char *path);
int unix_connect(const char *path);

/* vfio.c */
void vfio_init(void);
void vfio_listen(const char *path);
void vfio_drain(void);

/* pci.c */
void pci_init(void);
void pci_reset(void);
u64 pci_config_read(u64 offset, unsigned int size);
void pci_config_write(u64 offset, u64 value, unsigned int size);
void pci_set_vector(unsigned int vector, int eventfd);

/* vpd.c */
u32 vpd_read(unsigned int address);

/* dma.c */
void dma_init(void);
void dma_map(u64 addr, u64 size, int fd, u64 file_offset, bool readable, bool writable);
void dma_unmap(u64 addr, u64 size);
int dma_peek(u64 addr);

/* control.c */
void control_listen(const char *path);
bool parse_number(const char *text, u64 *value);

/* state.c */
void state_init(void);
void counters_list(void);
bool value_get(const char *name, u64 *value);
bool option_set(const char *name, u64 value);
void option_preset(const char *name, u64 value);
void options_check(void);

/* object.c */
extern struct obj_kind *obj_kinds;

struct obj_ref obj_ref_of(const void *object);
void objects_list(void);
void objects_expect_none(const char *when);

/* excuse.c */
void obj_strike(const struct obj_kind *kind, u32 id);
void excuses_note_command(struct obj_ref subject, bool overtaken);
bool excuses_dead_object(const struct obj_kind *kind, u32 id);
void excuses_forget(void);

/* fault.c */
void fault_init(void);
enum fault fault_command(unsigned int *delay_ms);
bool fault_drops_commands(void);
bool fault_gone(void);
bool fault_paused(void);
unsigned int fault_slow_ms(void);
const char *fault_control(int argc, char **argv);

/* firmware.c */
void firmware_resume(void);

/* peer.c */
void peer_init(void);
const char *peer_control(int argc, char **argv);
const char *peer_send_mads(const char *count);

/* poison.c */
void poison_init(void);

/* trace.c */
void trace_open(const char *path);
void trace_mark(const char *name);
void trace_forget(const struct obj_kind *kind, u32 id);

/* sibling.c */
void sibling_open(const char *path);

/* wire.c */
void wire_open(const char *path);
const char *wire_signal(void);

#endif
