// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Writes a driver's attributes of an object, for the fill_res_*_entry() ops. */

#include <linux/capability.h>
#include <linux/export.h>
#include <net/netlink.h>
#include <rdma/ib_verbs.h>

#include <libhca/restrack.h>

static int hca_res_put_one(struct sk_buff *msg, const struct hca_res_attr *attr)
{
	if (attr->flags & HCA_RES_ADDRESS) {
		/* Any user may dump the objects of every process, so addresses are hidden. */
		bool admin = ns_capable_noaudit(&init_user_ns, CAP_NET_ADMIN);

		return rdma_nl_put_driver_u64_hex(msg, attr->name, admin ? attr->value : 0);
	}
	if (attr->flags & HCA_RES_HEX)
		return rdma_nl_put_driver_u32_hex(msg, attr->name, attr->value);
	return rdma_nl_put_driver_u32(msg, attr->name, attr->value);
}

/**
 * hca_res_put() - add a driver's attributes to an object's entry in a resource dump
 * @msg: the netlink message
 * @res: the object
 * @attrs: the attributes
 * @count: the number of entries in @attrs
 *
 * Context: A fill_res op, in the process that has asked for the dump. Takes no
 * lock.
 * Return: 0, or -EMSGSIZE with nothing added.
 */
int hca_res_put(struct sk_buff *msg, const struct rdma_restrack_entry *res,
		const struct hca_res_attr *attrs, size_t count)
{
	struct nlattr *table = nla_nest_start(msg, RDMA_NLDEV_ATTR_DRIVER);

	if (!table)
		return -EMSGSIZE;

	for (size_t i = 0; i < count; i++) {
		if (attrs[i].flags & HCA_RES_KERNEL && !rdma_is_kernel_res(res))
			continue;
		if (hca_res_put_one(msg, &attrs[i])) {
			nla_nest_cancel(msg, table);
			return -EMSGSIZE;
		}
	}
	nla_nest_end(msg, table);
	return 0;
}
EXPORT_SYMBOL_GPL(hca_res_put);
