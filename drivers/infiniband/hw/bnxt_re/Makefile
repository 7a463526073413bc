# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
obj-$(CONFIG_INFINIBAND_BNXT_RE) += bnxt_re.o

ccflags-y += -I$(src) -I$(src)/..

# The object that implements en_aux.h. An external build may name another.
BNXT_RE_BINDING ?= en_aux.o

# The layers, from the top. Each calls only those that follow it.
bnxt_re-y := $(BNXT_RE_BINDING) bond.o bond_rules.o bond_stages.o debugfs.o \
	     device.o en_function.o events.o fw_report.o main.o netdev.o \
	     register.o sysfs.o
bnxt_re-$(CONFIG_CONFIGFS_FS) += configfs.o
bnxt_re-y += p4/context.o p4/errata.o p4/gsi.o p4/gsi_recv.o p4/gsi_send.o \
	     p4/hooks.o
bnxt_re-y += datapath/completion.o datapath/force_error.o datapath/poll.o \
	     datapath/post_recv.o datapath/post_send.o datapath/wq.o
bnxt_re-y += verbs/ah.o verbs/context.o verbs/cq.o verbs/cq_members.o \
	     verbs/cq_purge.o verbs/dbr.o verbs/flush.o verbs/gid.o \
	     verbs/gid_linger.o verbs/gid_rescan.o verbs/key.o \
	     verbs/mmap.o verbs/mr.o verbs/mw.o \
	     verbs/pd.o verbs/pma.o verbs/priority_tag.o verbs/qp.o \
	     verbs/qp_cmd.o verbs/qp_debugfs.o verbs/qp_error.o \
	     verbs/qp_modify.o verbs/qp_rings.o verbs/qp_user.o verbs/query.o \
	     verbs/restrack.o verbs/sniffer.o verbs/source.o verbs/srq.o \
	     verbs/stats.o verbs/uapi.o
bnxt_re-y += adapter/cc.o adapter/cleanup.o adapter/cmd.o adapter/counters.o \
	     adapter/doorbell.o adapter/en.o adapter/en_irq.o adapter/eq.o \
	     adapter/fw.o adapter/hwrm.o adapter/lag.o adapter/mem.o \
	     adapter/nq.o adapter/object.o adapter/object_list.o \
	     adapter/orphan.o adapter/pacing.o adapter/settings.o
