# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB

O ?= ../../../build/apps
CFLAGS ?= -O1 -g
override CFLAGS += -D_GNU_SOURCE -Wall -Wextra -Werror

all: $(O)/hca-allreduce $(O)/hca-echo

$(O)/hca-allreduce: allreduce.c
	@mkdir -p $(O)
	mpicc $(CFLAGS) -o $@ $<

$(O)/hca-echo: echo.c
	@mkdir -p $(O)
	$(CC) $(CFLAGS) -o $@ $<
