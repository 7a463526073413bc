# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
obj-$(CONFIG_INFINIBAND_ERDMA) += erdma.o

ccflags-y += -I$(src) -I$(src)/..

# The layers, from the top down.
erdma-y := debugfs.o device.o events.o main.o netdev.o register.o
erdma-y += $(addprefix compat_mode/,device.o gsi.o packet.o ports.o qp.o)
erdma-y += $(addprefix iwarp/,cm.o conn.o device.o master.o mpa.o qp.o socket.o)
erdma-y += $(addprefix datapath/,poll.o post_recv.o post_send.o)
erdma-y += $(addprefix verbs/,ah.o context.o cq.o cq_purge.o flush.o gid.o mr.o \
	   pd.o qp.o qp_error.o qp_modify.o query.o restrack.o stats.o)
erdma-y += $(addprefix adapter/,caps.o cmd.o dbrec.o eq.o fw.o mtu.o queue.o tuning.o)
