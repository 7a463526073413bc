// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Memory keys. To the firmware, MRs and memory windows are keys of different kinds. */

#include "adapter/object.h"
#include "bnxt_re.h"
#include "verbs/key.h"
#include "verbs/pd.h"

/**
 * bnxt_re_key_alloc() - have the firmware allocate a key that reaches no memory yet
 * @ibpd: the key's PD
 * @key: its record, in which the caller has set the kind; the id is the key
 * @flags: BNXT_RE_KEY_RENEWABLE if work requests are going to change the key, else 0
 *
 * Context: May sleep.
 * Return: 0 or an errno.
 */
int bnxt_re_key_alloc(struct ib_pd *ibpd, struct bnxt_re_object *key, u8 flags)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibpd->device);
	struct bnxt_re_cmd_alloc_key req = {
		.kind = key->key_kind,
		.flags = flags,
		.pd = cpu_to_le32(to_bnxt_re_pd(ibpd)->id),
	};
	unsigned long handle;
	int err;

	/* A user can see the handle in a completion, so it must not be a pointer. */
	handle = atomic_long_inc_return(&dev->handles);
	req.handle = cpu_to_le64(handle);

	err = bnxt_re_create(dev, key, BNXT_RE_OP_ALLOC_KEY, &req);
	if (err)
		bnxt_re_pd_hold(ibpd, key->hold);
	return err;
}

/**
 * bnxt_re_key_free() - have the firmware free a key
 * @ibpd: the key's PD
 * @key: its record, whose hold then says whether the key may still be valid
 *
 * Context: May sleep.
 */
void bnxt_re_key_free(struct ib_pd *ibpd, struct bnxt_re_object *key)
{
	bnxt_re_destroy(to_bnxt_re_dev(ibpd->device), key);
	bnxt_re_pd_hold(ibpd, key->hold);
}
