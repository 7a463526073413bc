# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
obj-$(CONFIG_INFINIBAND_LIBHCA) += libhca.o

ccflags-y += -I$(src)/..

libhca-y := block.o buffer.o cmdslot.o cmdwait.o cmdwatch.o failure.o \
	    function.o gsi.o identity.o journal.o main.o objtable.o pagelist.o \
	    pagetable.o quarantine.o region.o report.o restrack.o sampler.o \
	    stage.o states.o trace.o users.o verbs.o wrlog.o
