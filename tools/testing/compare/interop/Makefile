# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB

O ?= ../../../../build/interop

all: $(O)/hca-handshake $(O)/hca-flawed

$(O)/hca-%: %.c
	@mkdir -p $(O)
	$(CC) -O1 -g -D_GNU_SOURCE -Wall -Wextra -Werror -o $@ $< -lrdmacm -libverbs
