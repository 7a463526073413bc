# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
obj-$(CONFIG_INFINIBAND_BNXT_RE) += bnxt_re.o

ccflags-y += -I$(src)/..

bnxt_re-y := ah.o cc.o cmd.o context.o cq.o dbr.o debugfs.o device.o \
	     doorbell.o evq.o fw.o gid.o hwrm.o main.o mem.o mr.o mw.o nq.o \
	     object.o orphan.o p4_context.o p4_errata.o p4_gsi.o pacing.o pd.o \
	     poll.o qp.o qp_modify.o qp_state.o qp_stop.o qp_user.o recv.o \
	     restrack.o sniffer.o srq.o stats.o sysfs.o uapi.o wr.o
bnxt_re-y += en.o en_irq.o $(if $(BNXT_EN_BY_NETDEV),en_netdev.o,en_aux.o)
