# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
obj-$(CONFIG_INFINIBAND_ERDMA) += erdma.o

ccflags-y += -I$(src) -I$(src)/..

# The layers, from the top down.
erdma-y := device.o main.o
erdma-y += $(addprefix iwarp/,cm.o conn.o mpa.o socket.o)
erdma-y += $(addprefix datapath/,poll.o post_send.o)
erdma-y += $(addprefix verbs/,ah.o context.o cq.o flush.o gid.o mr.o pd.o qp.o \
	   qp_modify.o query.o restrack.o stats.o)
erdma-y += $(addprefix adapter/,cmd.o dbrec.o eq.o mtu.o queue.o)
