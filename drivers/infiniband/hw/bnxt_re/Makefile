# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
obj-$(CONFIG_INFINIBAND_BNXT_RE) += bnxt_re.o

ccflags-y += -I$(src) -I$(src)/..

# The layers, from the top. Each calls only those that follow it.
bnxt_re-y := debugfs.o main.o sysfs.o
bnxt_re-y += en.o en_irq.o $(if $(BNXT_EN_BY_NETDEV),en_netdev.o,en_aux.o)
bnxt_re-y += p4/context.o p4/errata.o p4/gsi.o
bnxt_re-y += datapath/force_error.o datapath/poll.o datapath/post_recv.o \
	     datapath/post_send.o
bnxt_re-y += verbs/ah.o verbs/context.o verbs/cq.o verbs/dbr.o verbs/flush.o \
	     verbs/gid.o verbs/mr.o verbs/mw.o verbs/pd.o verbs/qp.o \
	     verbs/qp_modify.o verbs/qp_user.o verbs/query.o verbs/restrack.o \
	     verbs/sniffer.o verbs/srq.o verbs/stats.o verbs/uapi.o
bnxt_re-y += adapter/cc.o adapter/cmd.o adapter/doorbell.o adapter/eq.o \
	     adapter/fw.o adapter/hwrm.o adapter/mem.o adapter/nq.o \
	     adapter/object.o adapter/orphan.o adapter/pacing.o
