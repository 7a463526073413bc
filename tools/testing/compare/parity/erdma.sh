# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# shellcheck shell=bash
#
# The workload whose traces are compared for erdma.

# shellcheck source=tools/testing/compare/parity/steps.sh
. "$TREE/tools/testing/compare/parity/steps.sh"

section load load || exit
modprobe hca_test || exit
kernel_cases rc/{send,write,read,zero_length,send_imm,write_imm,inline,gather} \
	rc/{atomics,fence,unsignalled,signal_all} \
	mr/{dma,page_counts,most_pages,odd_offsets} \
	mr/{local_invalidate,remote_invalidate,read_invalidate} \
	cq/{solicited,every_vector} flush/{receives,post_after_error,reset_and_reuse} \
	ud/{ipv4,ipv6,imm_and_sges,qkeys,gsi}

# Linux has no iWARP over IPv6, so it runs the same exchange over IPv4.
exchange=rc/ipv6
is_listed $exchange && exchange=rc/both_ways
model mark ipv6 && kmod_run $exchange

user_steps queues rights pages three_levels huge_pages rereg dmabuf
if is_roce; then
	user_steps transitions
else
	skip transitions "$SKIP_REASON"
fi
network_steps
section unload driver_unload

# An adapter without the optional capabilities.
MODE=plain-
for capability in atomics multilevel context_doorbells ipv6; do
	model set $capability 0
done
section plain-load load || exit
user_steps queues pages
section plain-unload driver_unload
