# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
O ?= .

$(O)/hca-bench-mr: mr.c
	$(CC) -O2 -Wall -Wextra -Werror -o $@ $< -libverbs
