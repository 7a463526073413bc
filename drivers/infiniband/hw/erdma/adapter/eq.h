/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The asynchronous event queue (AEQ) and the completion event queues (CEQs). */
#ifndef ERDMA_ADAPTER_EQ_H
#define ERDMA_ADAPTER_EQ_H

#include "adapter/queue.h"

/**
 * struct erdma_eq - an event queue with its interrupt
 * @q: the ring
 * @dev: the device
 * @mem: the memory of @q
 * @unreserved: how many more objects may report to this queue without overflowing it
 * @irq_name: the interrupt's name in /proc/interrupts
 *
 * Each CEQ interrupts another CPU, so no two share a cache line.
 */
struct erdma_eq {
	struct erdma_queue q;
	struct erdma_dev *dev;
	struct erdma_queue_mem mem;
	atomic_t unreserved;
	char irq_name[40];
} ____cacheline_aligned_in_smp;

u32 erdma_eq_capacity(const struct erdma_eq *eq);
bool erdma_eq_reserve(struct erdma_eq *eq);
void erdma_eq_unreserve(struct erdma_eq *eq, hca_hold_t hold);
struct erdma_eq *erdma_ceq_reserve(struct erdma_dev *dev, u32 comp_vector);
int erdma_vectors_up(struct ib_device *ibdev);
void erdma_vectors_down(struct ib_device *ibdev);
int erdma_aeq_up(struct ib_device *ibdev);
void erdma_aeq_down(struct ib_device *ibdev);
int erdma_ceqs_up(struct ib_device *ibdev);
void erdma_ceqs_down(struct ib_device *ibdev);

#endif
