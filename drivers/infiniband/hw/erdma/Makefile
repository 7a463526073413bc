# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
obj-$(CONFIG_INFINIBAND_ERDMA) += erdma.o

ccflags-y += -I$(src)/..

erdma-y := cm.o cmd.o conn.o context.o cq.o device.o eq.o flush.o gid.o \
	   main.o mpa.o mr.o mtu.o pd.o poll.o post.o qp.o qp_state.o queue.o \
	   restrack.o roce.o socket.o stats.o verbs.o
