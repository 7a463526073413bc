// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The server side of the vfio-user protocol, for one QEMU. */
#include <errno.h>
#include <linux/vfio.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core.h"

#define MAX_FDS		16

enum {
	MSG_VERSION = 1,
	MSG_DMA_MAP = 2,
	MSG_DMA_UNMAP = 3,
	MSG_DEVICE_INFO = 4,
	MSG_REGION_INFO = 5,
	MSG_IRQ_INFO = 7,
	MSG_SET_IRQS = 8,
	MSG_READ = 9,
	MSG_WRITE = 10,
	MSG_RESET = 13,
};

#define FLAG_REPLY	0x01
#define FLAG_NO_REPLY	0x10
#define FLAG_ERROR	0x20

struct header {
	u16 id;
	u16 command;
	u32 size;
	u32 flags;
	u32 error;
};

struct access {
	u64 offset;
	u32 region;
	u32 count;
	u8 data[PCI_CONFIG_SIZE];
};

/* A handler turns the request into its reply in place, and returns a size or -errno. */
static struct {
	struct header header;
	union {
		struct {
			u16 major;
			u16 minor;
			char json[128];
		} version;
		struct {
			u32 argsz;
			u32 flags;
			u64 file_offset;
			u64 addr;
			u64 size;
		} map;
		struct {
			u32 argsz;
			u32 flags;
			u64 addr;
			u64 size;
		} unmap;
		struct {
			u32 argsz;
			u32 flags;
			u32 regions;
			u32 irqs;
		} device;
		struct {
			u32 argsz;
			u32 flags;
			u32 index;
			u32 start;
			u32 count;
		} irqs;
		struct vfio_region_info region;
		struct vfio_irq_info irq;
		struct access access;
	};
} msg;

static int fds[MAX_FDS];
static unsigned int fd_count;
static struct watch qemu = { .fd = -1 };
static u64 *register_reads, *register_writes;
static u64 empty_at_exit;

static int version(void)
{
	msg.version.major = 0;
	msg.version.minor = 0;
	return 2 * sizeof(u16) + 1 +
	       sprintf(msg.version.json, "{\"capabilities\":{\"max_msg_fds\":%d}}", MAX_FDS);
}

static u64 region_size(u32 index)
{
	if (index == VFIO_PCI_CONFIG_REGION_INDEX)
		return PCI_CONFIG_SIZE;
	return index < PCI_BARS ? adapter->bar_size[index] : 0;
}

static int region_info(void)
{
	u32 index = msg.region.index;
	u64 size = region_size(index);

	msg.region = (struct vfio_region_info){
		.argsz = sizeof(msg.region),
		.flags = size ? VFIO_REGION_INFO_FLAG_READ | VFIO_REGION_INFO_FLAG_WRITE : 0,
		.index = index,
		.size = size,
	};
	return sizeof(msg.region);
}

static int set_irqs(void)
{
	if (msg.irqs.index != VFIO_PCI_MSIX_IRQ_INDEX ||
	    !(msg.irqs.flags & VFIO_IRQ_SET_ACTION_TRIGGER))
		return 0;
	if (!msg.irqs.count) {
		msg.irqs.start = 0;
		msg.irqs.count = adapter->vectors;
	}
	if ((u64)msg.irqs.start + msg.irqs.count > adapter->vectors)
		return -EINVAL;
	for (unsigned int i = 0; i < msg.irqs.count; i++)
		pci_set_vector(msg.irqs.start + i, i < fd_count ? dup(fds[i]) : -1);
	return 0;
}

static void read_piece(u32 region, u64 offset, u8 *data, unsigned int size)
{
	u64 value = 0;

	if (fault_gone()) {
		value = ~0ULL;
	} else if (region == VFIO_PCI_CONFIG_REGION_INDEX) {
		value = pci_config_read(offset, size);
	} else if ((int)region != adapter->msix_bar) {
		++*register_reads;
		value = adapter->read(region, offset, size);
	}
	memcpy(data, &value, size);
}

static void write_piece(u32 region, u64 offset, u8 *data, unsigned int size)
{
	if (region == VFIO_PCI_CONFIG_REGION_INDEX) {
		pci_config_write(offset, get_le(data, size), size);
	} else if ((int)region != adapter->msix_bar) {
		++*register_writes;
		adapter->write(region, offset, get_le(data, size), size);
	}
}

static int access_region(bool write)
{
	struct access *a = &msg.access;
	u64 size = region_size(a->region);

	if (a->count > sizeof(a->data) || a->offset > size || a->count > size - a->offset)
		return -EINVAL;
	for (u32 done = 0; done < a->count; done += sizeof(u64))
		(write ? write_piece : read_piece)(a->region, a->offset + done, a->data + done,
						   min(a->count - done, sizeof(u64)));
	return offsetof(struct access, data) + (write ? 0 : a->count);
}

static int handle(void)
{
	switch (msg.header.command) {
	case MSG_VERSION:
		return version();
	case MSG_DMA_MAP:
		/* Without a descriptor it is ROM or another device's BAR. */
		if (fd_count)
			dma_map(msg.map.addr, msg.map.size, fds[0], msg.map.file_offset,
				msg.map.flags & VFIO_DMA_MAP_FLAG_READ,
				msg.map.flags & VFIO_DMA_MAP_FLAG_WRITE);
		return 0;
	case MSG_DMA_UNMAP:
		/* To unmap all, QEMU gives zero for both, which wraps to the whole space. */
		dma_unmap(msg.unmap.addr, msg.unmap.size);
		return sizeof(msg.unmap);
	case MSG_DEVICE_INFO:
		msg.device.argsz = sizeof(msg.device);
		msg.device.flags = VFIO_DEVICE_FLAGS_PCI | VFIO_DEVICE_FLAGS_RESET;
		msg.device.regions = VFIO_PCI_NUM_REGIONS;
		msg.device.irqs = VFIO_PCI_NUM_IRQS;
		return sizeof(msg.device);
	case MSG_REGION_INFO:
		return region_info();
	case MSG_IRQ_INFO:
		msg.irq.flags = VFIO_IRQ_INFO_EVENTFD;
		msg.irq.count = msg.irq.index == VFIO_PCI_MSIX_IRQ_INDEX ? adapter->vectors : 0;
		return sizeof(msg.irq);
	case MSG_SET_IRQS:
		return set_irqs();
	case MSG_READ:
	case MSG_WRITE:
		return access_region(msg.header.command == MSG_WRITE);
	case MSG_RESET:
		pci_reset();
		return 0;
	default:
		return -ENOTSUP;
	}
}

/* The model's life ends with its guest's. */
static __noreturn void finish(void)
{
	if (empty_at_exit && !firmware_abandon())
		objects_expect_none("at power-off");
	exit(*counter("violations") ? EXIT_FAILURE : EXIT_SUCCESS);
}

static void receive_rest(void *buf, ssize_t size)
{
	if (size && recv(qemu.fd, buf, size, MSG_WAITALL) != size)
		finish();
}

static bool receive(void)
{
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(fds))];
	} control;
	struct iovec iov = { &msg.header, sizeof(msg.header) };
	struct msghdr envelope = {
		.msg_iov = &iov,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};
	ssize_t got = recvmsg(qemu.fd, &envelope, MSG_DONTWAIT);

	if (got < 0 && errno == EAGAIN)
		return false;
	if (got <= 0)
		finish();
	if (CMSG_FIRSTHDR(&envelope)) {
		fd_count = (control.header.cmsg_len - CMSG_LEN(0)) / sizeof(*fds);
		memcpy(fds, CMSG_DATA(&control.header), fd_count * sizeof(*fds));
	}
	receive_rest((u8 *)&msg.header + got, sizeof(msg.header) - got);
	if (msg.header.size < sizeof(msg.header) || msg.header.size > sizeof(msg))
		die("a vfio-user message of %u bytes", msg.header.size);
	receive_rest(&msg.access, msg.header.size - sizeof(msg.header));
	return true;
}

static bool serve_one(void)
{
	int result;

	if (qemu.fd < 0 || !receive())
		return false;
	result = handle();
	while (fd_count)
		close(fds[--fd_count]);
	timers_run();

	if (msg.header.flags & FLAG_NO_REPLY)
		return true;
	msg.header.flags = FLAG_REPLY | (result < 0 ? FLAG_ERROR : 0);
	msg.header.error = result < 0 ? -result : 0;
	msg.header.size = sizeof(msg.header) + (result < 0 ? 0 : result);
	if (send(qemu.fd, &msg, msg.header.size, 0) < 0)
		finish();
	return true;
}

void vfio_drain(void)
{
	while (serve_one())
		;
}

static void qemu_ready(struct watch *watch)
{
	vfio_drain();
}

static void listener_ready(struct watch *listener)
{
	qemu.fd = accept(listener->fd, NULL, NULL);
	qemu.ready = qemu_ready;
	watch_add(&qemu);
	watch_close(listener);
}

void vfio_init(void)
{
	register_reads = counter("register_reads");
	register_writes = counter("register_writes");
	option("empty_at_exit", &empty_at_exit);
}

void vfio_listen(const char *path)
{
	static struct watch listener = { .ready = listener_ready };

	listener.fd = unix_listen(path);
	watch_add(&listener);
}
