// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Kernel verbs tests for any RDMA device. Each case is a file,
 * hca_test/SUITE/CASE in debugfs; reading it runs the case and gives KTAP with
 * one result. The case is skipped if the device lacks what it needs.
 */
#include <linux/debugfs.h>
#include <linux/inet.h>
#include <linux/module.h>

#include "bench/bench.h"
#include "kt.h"

static char *device = "";
module_param(device, charp, 0644);
MODULE_PARM_DESC(device, "RDMA device to test");

static char *addr = "";
module_param(addr, charp, 0644);
MODULE_PARM_DESC(addr, "An IPv4 address of the device");

static char *addr6 = "";
module_param(addr6, charp, 0644);
MODULE_PARM_DESC(addr6, "An IPv6 address of the device");

unsigned int kt_count;
module_param_named(count, kt_count, uint, 0644);
MODULE_PARM_DESC(count, "Requests or objects of a load case or step (0: its own)");

unsigned int kt_vector;
module_param_named(vector, kt_vector, uint, 0644);
MODULE_PARM_DESC(vector, "Completion vector of step/open");

/* An emulated guest on a busy host can stand still for seconds. */
unsigned int kt_patience = 20;
module_param_named(patience, kt_patience, uint, 0644);
MODULE_PARM_DESC(patience, "Seconds that a case waits for anything");

static const struct {
	const char *name;
	const struct kt_case *cases;
} suites[] = {
	{ "attr", kt_attr_cases },
	{ "bnxt", kt_bnxt_cases },
	{ "cm", kt_cm_cases },
	{ "cq", kt_cq_cases },
	{ "doubt", kt_doubt_cases },
	{ "erdma", kt_erdma_cases },
	{ "exhaust", kt_exhaust_cases },
	{ "flush", kt_flush_cases },
	{ "limit", kt_limit_cases },
	{ "load", kt_load_cases },
	{ "mad", kt_mad_cases },
	{ "moderation", kt_moderation_cases },
	{ "mr", kt_mr_cases },
	{ "program", kt_program_cases },
	{ "queue", kt_queue_cases },
	{ "race", kt_race_cases },
	{ "rc", kt_rc_cases },
	{ "srq", kt_srq_cases },
	{ "step", kt_step_cases },
	{ "stray", kt_stray_cases },
	{ "stuck", kt_stuck_cases },
	{ "ud", kt_ud_cases },
	{ "call", kt_call_cases },
	{ "cost", kt_cost_cases },
	{ "cpus", kt_cpu_cases },
	{ "depth", kt_depth_cases },
	{ "io", kt_io_cases },
	{ "meter", kt_meter_cases },
};

#define VENDOR_ALIBABA	0x1ded

static const char * const cap_names[] = {
	"iwarp", "roce", "atomic", "srq", "recv_sges", "read_sges", "erdma", "native_roce",
	"cm_ipv6",
};

/* Lets one case run at a time, and keeps its device from going meanwhile. */
static DEFINE_MUTEX(run_lock);
static DEFINE_XARRAY(devices);
static struct kt *fixture;
static struct kt_log removal_log;
static struct dentry *root;

unsigned int kt_caps(struct ib_device *dev)
{
	const struct ib_device_attr *attr = &dev->attrs;
	bool iwarp = rdma_protocol_iwarp(dev, KT_PORT);
	bool native_roce = !iwarp && attr->max_ah;

	return (iwarp ? KT_IWARP : 0) |
	       (native_roce ? KT_NATIVE_ROCE : 0) |
	       (iwarp || native_roce ? KT_CM_IPV6 : 0) |
	       (rdma_protocol_roce_udp_encap(dev, KT_PORT) ? KT_ROCE : 0) |
	       (attr->atomic_cap != IB_ATOMIC_NONE ? KT_ATOMIC : 0) |
	       (attr->max_srq ? KT_SRQ : 0) |
	       (attr->max_recv_sge > 1 ? KT_RECV_SGES : 0) |
	       (attr->max_sge_rd > 1 ? KT_READ_SGES : 0) |
	       (attr->vendor_id == VENDOR_ALIBABA ? KT_ERDMA : 0);
}

static void use_address(struct kt *t, int family, char **param)
{
	int err;

	memset(&t->addr, 0, sizeof(t->addr));
	kernel_param_lock(THIS_MODULE);
	err = inet_pton_with_scope(&init_net, family, *param, NULL, &t->addr);
	kernel_param_unlock(THIS_MODULE);
	if (err)
		kt_fail(t, "set the parameter %s to an address of the device",
			family == AF_INET ? "addr" : "addr6");
}

void kt_use_ipv4(struct kt *t)
{
	use_address(t, AF_INET, &addr);
}

void kt_use_ipv6(struct kt *t)
{
	use_address(t, AF_INET6, &addr6);
}

static struct ib_device *find_device(void)
{
	struct ib_device *dev;
	unsigned long index;

	kernel_param_lock(THIS_MODULE);
	xa_for_each(&devices, index, dev)
		if (sysfs_streq(dev_name(&dev->dev), device))
			break;
	kernel_param_unlock(THIS_MODULE);
	return dev;
}

static void start_log(struct kt_log *log)
{
	log->len = 0;
	kt_print(log, "KTAP version 1\n1..1\n");
}

static void run(void (*body)(struct kt *t), struct kt_log *log,
		const char *suite, const char *name)
{
	fixture->log = log;
	kt_run(fixture, body);
	if (!fixture->keep)
		kt_release_all(fixture);
	kt_print(log, "%s 1 %s/%s\n", fixture->failed ? "not ok" : "ok", suite,
		 name);
	if (!fixture->keep) {
		kfree(fixture);
		fixture = NULL;
	}
}

static int run_case(const struct kt_case *c, const char *suite,
		    struct kt_log *log)
{
	struct ib_device *dev = fixture ? fixture->dev : find_device();
	unsigned int missing;

	start_log(log);
	if (!dev) {
		kt_print(log, "# the parameter device names no RDMA device\n");
		kt_print(log, "not ok 1 %s/%s\n", suite, c->name);
		return 0;
	}
	missing = c->needs & ~kt_caps(dev);
	if (missing) {
		kt_print(log, "ok 1 %s/%s # SKIP the device lacks the capability %s\n",
			 suite, c->name, cap_names[__ffs(missing)]);
		return 0;
	}
	if (!fixture)
		fixture = kt_create(dev);
	if (!fixture)
		return -ENOMEM;
	run(c->run, log, suite, c->name);
	return 0;
}

static int case_open(struct inode *inode, struct file *file)
{
	const char *suite = file->f_path.dentry->d_parent->d_name.name;
	struct kt_log *log;
	int err;

	log = kzalloc_obj(*log, GFP_KERNEL);
	if (!log)
		return -ENOMEM;

	mutex_lock(&run_lock);
	err = run_case(inode->i_private, suite, log);
	mutex_unlock(&run_lock);
	if (err)
		kfree(log);
	else
		file->private_data = log;
	return err;
}

static ssize_t case_read(struct file *file, char __user *buf, size_t len,
			 loff_t *pos)
{
	struct kt_log *log = file->private_data;

	return simple_read_from_buffer(buf, len, pos, log->text, log->len);
}

static int case_release(struct inode *inode, struct file *file)
{
	kfree(file->private_data);
	return 0;
}

static const struct file_operations case_fops = {
	.owner = THIS_MODULE,
	.open = case_open,
	.read = case_read,
	.release = case_release,
};

static int capabilities_show(struct seq_file *file, void *unused)
{
	struct ib_device *dev;
	unsigned long caps;
	int bit;

	mutex_lock(&run_lock);
	dev = find_device();
	caps = dev ? kt_caps(dev) : 0;
	mutex_unlock(&run_lock);

	for_each_set_bit(bit, &caps, ARRAY_SIZE(cap_names))
		seq_printf(file, "%s\n", cap_names[bit]);
	return dev ? 0 : -ENODEV;
}
DEFINE_SHOW_ATTRIBUTE(capabilities);

/* The verdict on a fixture that lasted until its device went. */
static int removal_show(struct seq_file *file, void *unused)
{
	mutex_lock(&run_lock);
	seq_write(file, removal_log.text, removal_log.len);
	removal_log.len = 0;
	mutex_unlock(&run_lock);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(removal);

/* Unlike a case, this can be read while there is no device. */
static int free_bytes_show(struct seq_file *file, void *unused)
{
	seq_printf(file, "%llu\n", kt_free_bytes());
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(free_bytes);

static int add_device(struct ib_device *dev)
{
	return xa_insert(&devices, dev->index, dev, GFP_KERNEL);
}

static void last_step(struct kt *t)
{
	t->keep = false;
	if (t->on_removal)
		t->on_removal(t);
}

static void remove_device(struct ib_device *dev, void *data)
{
	mutex_lock(&run_lock);
	xa_erase(&devices, dev->index);
	if (fixture && fixture->dev == dev) {
		start_log(&removal_log);
		run(last_step, &removal_log, "step", "removal");
	}
	mutex_unlock(&run_lock);
}

static struct ib_client client = {
	.name = KBUILD_MODNAME,
	.add = add_device,
	.remove = remove_device,
};

static int __init kt_init(void)
{
	const struct kt_case *c;
	struct dentry *dir;
	int err, i;

	err = ib_register_client(&client);
	if (err)
		return err;

	root = debugfs_create_dir(KBUILD_MODNAME, NULL);
	debugfs_create_file("capabilities", 0400, root, NULL,
			    &capabilities_fops);
	debugfs_create_file("removal", 0400, root, NULL, &removal_fops);
	debugfs_create_file("free_bytes", 0400, root, NULL, &free_bytes_fops);
	for (i = 0; i < ARRAY_SIZE(suites); i++) {
		dir = debugfs_create_dir(suites[i].name, root);
		for (c = suites[i].cases; c->name; c++)
			debugfs_create_file(c->name, 0400, dir, (void *)c,
					    &case_fops);
	}
	return 0;
}
module_init(kt_init);

static void __exit kt_exit(void)
{
	debugfs_remove(root);
	ib_unregister_client(&client);
}
module_exit(kt_exit);

MODULE_DESCRIPTION("Kernel verbs tests and benchmark");
MODULE_LICENSE("Dual BSD/GPL");
