# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB

O ?= ../../../../build/features

$(O)/hca-offers: offers.c
	@mkdir -p $(O)
	$(CC) -O1 -g -D_GNU_SOURCE -Wall -Wextra -Werror -o $@ $< -libverbs -Wl,-z,now
