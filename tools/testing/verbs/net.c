// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* GIDs, port state and events follow the netdev. These cases reconfigure it. */
#include <net/if.h>

#include "pair.h"

#define SPARE_ADDR	"192.0.2.200"
#define SPARE_ADDR6	"2001:db8:200::1"
#define VLAN		"verbs.100"

static void traffic_over(const char *addr)
{
	struct pair p = { .addr = addr };

	pair_open(&p);
	exercise(&p);
	pair_close(&p);
}

static void ipv6(void)
{
	traffic_over(env("ADDR6"));
}

static void add_and_remove(const char *addr, const char *options,
			   const char *netdev)
{
	struct ibv_gid_entry entry;

	expect_eq(find_gid(addr, &entry), -1);
	shell("ip address add %s dev %s %s", addr, netdev, options);
	await_async(IBV_EVENT_GID_CHANGE);
	wait_until(find_gid(addr, &entry) >= 0);
	expect_eq(entry.ndev_ifindex, if_nametoindex(netdev));
	traffic_over(addr);

	shell("ip address del %s/%d dev %s", addr, strchr(addr, ':') ? 128 : 32,
	      netdev);
	wait_until(find_gid(addr, &entry) < 0);
}

static void addresses_on(const char *netdev)
{
	add_and_remove(SPARE_ADDR, "", netdev);
	add_and_remove(SPARE_ADDR6, "nodad", netdev);
}

static void addresses(void)
{
	addresses_on(env("NETDEV"));
	traffic_over(env("ADDR"));
}

static void vlan(void)
{
	shell("ip link add link $NETDEV name " VLAN " up type vlan id 100");
	addresses_on(VLAN);
	shell("ip link del " VLAN);
}

static struct ibv_port_attr port(void)
{
	struct ibv_port_attr attr;

	expect_ok(ibv_query_port(ctx, 1, &attr));
	return attr;
}

/* bnxt_en may rebuild its rings for a new MTU, and RDMA must live through it. */
static void resized_frames(void)
{
	uint64_t old = read_sum("/sys/class/net/%s/mtu", env("NETDEV"));

	shell("ip link set $NETDEV mtu 2500");
	wait_until(port().active_mtu == IBV_MTU_2048);
	wait_until(port().state == IBV_PORT_ACTIVE);
	traffic_over(env("ADDR"));

	shell("ip link set $NETDEV mtu 1500");
	wait_until(port().active_mtu == IBV_MTU_1024);
	shell("ip link set $NETDEV mtu %lu", old);
	wait_until(port().state == IBV_PORT_ACTIVE);
}

static void link_down_and_up(void)
{
	shell("echo 1 >/proc/sys/net/ipv6/conf/$NETDEV/keep_addr_on_down");
	shell("ip link set $NETDEV down");
	expect_eq(await_async(IBV_EVENT_PORT_ERR).element.port_num, 1);
	expect_eq(port().state, IBV_PORT_DOWN);

	shell("ip link set $NETDEV up");
	expect_eq(await_async(IBV_EVENT_PORT_ACTIVE).element.port_num, 1);
	expect_eq(port().state, IBV_PORT_ACTIVE);
	traffic_over(env("ADDR"));
}

/* The script's move_netdev() takes it to another namespace. */
static void netdev_leaves(void)
{
	struct pair p = {};

	pair_open(&p);
	exercise(&p);
	shell("move_netdev");
	cm_skip(&p, RDMA_CM_EVENT_DISCONNECTED);
	cm_skip(&p, RDMA_CM_EVENT_DISCONNECTED);
	expect_eq(query_qp(p.a.qp).qp_state, IBV_QPS_ERR);
	expect_eq(query_qp(p.b.qp).qp_state, IBV_QPS_ERR);
	pair_close(&p);
}

const struct test net_tests[] = {
	{ "net.ipv6", ipv6, ROCE },
	{ "net.addresses", addresses, ROCE },
	{ "net.vlan", vlan, ROCE },
	{ "net.mtu", resized_frames, ADAPTERS | RXE },
	{ "net.link", link_down_and_up, ADAPTERS | RXE },
	{ "netns.netdev-leaves", netdev_leaves, ERDMA_IWARP },
	{}
};
