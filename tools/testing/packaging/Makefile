# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
O ?= .

$(O)/vendor-provider: vendor-provider.c provider.h
	$(CC) -shared -fPIC -Wall -Werror -o $@ $<
