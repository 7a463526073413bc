# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
#
# Builds libhca's own source, and erdma's doorbell records, as a program. shim.h
# stands in for the kernel, so every kernel header that the source names becomes
# an empty file. So do the tracepoints' headers.

O ?= ../../../build/unit
hw := ../../../drivers/infiniband/hw
lib := block buffer cmdslot cmdwait cmdwatch cq failure function journal pagelist \
	pagetable quarantine sampler stage states wrlog
dbrec := $(hw)/erdma/adapter/dbrec

CFLAGS ?= -O1 -g
override CFLAGS += -std=gnu11 -Wall -Wextra -Werror -Wno-unused-parameter \
	-Wno-sign-compare -Wno-missing-field-initializers \
	-fsanitize=address,undefined -fno-sanitize-recover=all \
	'-DEXPORT_SYMBOL_GPL(name)=' -include shim.h -I$(O)/include -I$(hw)

headers := $(wildcard *.h $(hw)/libhca/*.h) $(dbrec).h
empty := $(addprefix $(O)/include/,libhca/trace.h libhca/trace_io.h $(sort $(shell \
	sed -En 's,^.include <((linux|net|rdma)/.*)>,\1,p' $(hw)/libhca/*.[ch] $(dbrec).[ch])))
objs := $(patsubst %.c,$(O)/%.o,$(wildcard *.c)) $(lib:%=$(O)/libhca-%.o) $(O)/erdma-dbrec.o

$(O)/hca-unit: $(objs) $(O)/ktap.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

$(O)/%.o: %.c $(headers) | $(empty)
	$(CC) $(CFLAGS) -c -o $@ $<

$(O)/libhca-%.o: $(hw)/libhca/%.c $(headers) | $(empty)
	$(CC) $(CFLAGS) -c -o $@ $<

$(O)/erdma-dbrec.o: $(dbrec).c $(headers) | $(empty)
	$(CC) $(CFLAGS) -I$(hw)/erdma -c -o $@ $<

# The runner is plain user-space code, which needs no stand-in for the kernel.
$(O)/ktap.o: ../harness/ktap.c ../harness/ktap.h | $(empty)
	$(CC) -O1 -g -Wall -Wextra -Werror -c -o $@ $<

$(empty):
	@mkdir -p $(@D) && touch $@
