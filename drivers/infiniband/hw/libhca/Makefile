# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
obj-$(CONFIG_INFINIBAND_LIBHCA) += libhca.o

ccflags-y += -I$(src)/..

# From the bottom up: a file calls only files that are listed before it.
libhca-y := workqueue.o trace.o journal.o report.o states.o
libhca-y += block.o quarantine.o buffer.o pagelist.o pagetable.o region.o
libhca-y += objtable.o cq.o wrlog.o moderation.o
libhca-y += verbs.o restrack.o pma.o sampler.o stage.o
libhca-y += cmdslot.o cmdwait.o cmdwatch.o
libhca-y += users.o failure.o
libhca-y += gsi_queue.o gsi_post.o gsi_restart.o gsi.o ah.o
libhca-y += identity.o function.o main.o
