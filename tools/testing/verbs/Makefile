# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB

O ?= ../../../build/verbs
CFLAGS ?= -O1 -g
override CFLAGS += -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror \
	-Wno-missing-field-initializers -Wno-psabi

vpath ktap.c ../harness
objs := $(patsubst %.c,$(O)/verbs-%.o,$(wildcard *.c) ktap.c)

$(O)/hca-verbs: $(objs)
	$(CC) $(LDFLAGS) -o $@ $^ -pthread -lrdmacm -libverbs

$(O)/verbs-%.o: %.c $(wildcard *.h ../harness/*.h ../../../include/uapi/rdma/*.h)
	@mkdir -p $(O)
	$(CC) $(CFLAGS) -c -o $@ $<
