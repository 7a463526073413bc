# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB

O ?= ../../../../build/parity

$(O)/hca-layouts: layouts.c uverbs.c layouts.h
	@mkdir -p $(O)
	$(CC) -O1 -g -D_GNU_SOURCE -Wall -Wextra -Werror -o $@ $(filter %.c,$^) \
		-libverbs -Wl,-z,now
