# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Builds hca-model into $(O): the core here, one adapter family per directory.

O ?= ../../../build/model
CFLAGS ?= -O2 -g
FLAGS := -std=gnu11 -D_GNU_SOURCE -I. -Wall -Wextra -Wno-unused-parameter -Werror

OBJECTS := $(patsubst %.c,$(O)/%.o,$(wildcard *.c */*.c))

$(O)/hca-model: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

$(O)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)
