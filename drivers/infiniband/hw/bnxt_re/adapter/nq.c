// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Notification queues, one for each completion vector, and the CQs and SRQs
 * that report to them. A source notifies once, and not again until the kernel
 * has enabled it.
 */

#include "verbs.h"

/* The most that one level of page table can describe. */
#define BNXT_RE_NQ_MAX_ENTRIES SZ_128K

static void bnxt_re_source_enable(struct bnxt_re_dev *dev,
				  struct bnxt_re_source *source)
{
	u8 type = source->is_srq ? BNXT_RE_DB_SRQ_ENABLE : BNXT_RE_DB_CQ_ENABLE;

	guard(rcu)();
	bnxt_re_ring(dev, bnxt_re_db(type, source->hw.id) |
			  FIELD_PREP(BNXT_RE_DB_TOGGLE, source->toggle));
}

static void bnxt_re_nq_event(struct bnxt_re_dev *dev,
			     const struct bnxt_re_event *event)
{
	u8 type = FIELD_GET(BNXT_RE_EVENT_TYPE, event->type);
	struct bnxt_re_source *source;

	source = hca_obj_get(&dev->sources, le32_to_cpu(event->value));
	if (!source)
		return;

	if (type == (source->is_srq ? BNXT_RE_EVENT_SRQ : BNXT_RE_EVENT_CQ)) {
		WRITE_ONCE(source->toggle, FIELD_GET(BNXT_RE_EVENT_TOGGLE, event->type));
		if (source->map)
			WRITE_ONCE(*(u32 *)page_address(source->map->page),
				   source->toggle);
		bnxt_re_source_enable(dev, source);

		if (!source->is_srq)
			hca_cq_signal(&container_of(source, struct bnxt_re_cq, source)->sw);
		else if (event->status == BNXT_RE_STATUS_SRQ_LIMIT)
			hca_srq_event(&container_of(source, struct bnxt_re_srq, source)->ibsrq,
				      IB_EVENT_SRQ_LIMIT_REACHED);
	}
	hca_obj_put(source->obj);
}

/* Makes the handle, for the command that creates the object. */
int bnxt_re_source_alloc(struct bnxt_re_dev *dev, struct bnxt_re_source *source,
			 struct bnxt_re_ucontext *uctx)
{
	source->obj = hca_obj_alloc(&dev->sources, source);
	if (!source->obj)
		return -ENOMEM;

	if (uctx && dev->gen == BNXT_RE_P7) {
		struct bnxt_re_map *map = bnxt_re_map_new(uctx, BNXT_RE_MAP_READ_ONLY, NULL);

		if (IS_ERR(map))
			return PTR_ERR(map);
		source->map = map;
	}
	return 0;
}

/* Also after a bnxt_re_source_alloc() that failed or was not called. */
void bnxt_re_source_free(struct bnxt_re_dev *dev, struct bnxt_re_source *source)
{
	bnxt_re_map_remove(source->map);
	hca_obj_free(&dev->sources, source->obj, HCA_RELEASED);
}

static unsigned long bnxt_re_source_key(bool is_srq, u32 id)
{
	return (unsigned long)id << 1 | is_srq;
}

/* The adapter has made the object, and its id is set. */
int bnxt_re_source_publish(struct bnxt_re_dev *dev, struct bnxt_re_source *source)
{
	int err = xa_insert(&dev->source_handles,
			    bnxt_re_source_key(source->is_srq, source->hw.id),
			    xa_mk_value(source->obj->id), GFP_KERNEL);

	if (err)
		return err;

	hca_obj_publish(source->obj);
	bnxt_re_source_enable(dev, source);
	return 0;
}

/* Comes before the destroy command, after which the id may be another's. */
void bnxt_re_source_withdraw(struct bnxt_re_dev *dev, struct bnxt_re_source *source)
{
	xa_erase(&dev->source_handles, bnxt_re_source_key(source->is_srq, source->hw.id));
	hca_obj_withdraw(source->obj);
}

/* Finds a source by the adapter's id. The caller puts its @obj. */
struct bnxt_re_source *bnxt_re_source_get(struct bnxt_re_dev *dev, bool is_srq,
					  u32 id)
{
	void *handle = xa_load(&dev->source_handles, bnxt_re_source_key(is_srq, id));

	return handle ? hca_obj_get(&dev->sources, xa_to_value(handle)) : NULL;
}

static int bnxt_re_nq_open(struct bnxt_re_dev *dev, unsigned int index)
{
	struct bnxt_re_evq *nq = &dev->nqs[index];
	struct pci_dev *pdev = dev->en->pdev;
	/*
	 * An entry for each source; the SRQs all report to the first queue. One that has
	 * been handled may report again before the doorbell has given its entry back.
	 */
	u32 sources = dev->limits.cqs + (index ? 0 : dev->limits.srqs);

	bnxt_re_evq_init(dev, nq, bnxt_re_nq_event);
	snprintf(nq->name, sizeof(nq->name), "bnxt_re-nq-%u@pci:%s", index,
		 pci_name(pdev));
	nq->irq.affinity = cpumask_of(cpumask_local_spread(index,
							   dev_to_node(&pdev->dev)));
	sources = clamp_t(u32, sources + BNXT_RE_EVQ_BUDGET + 1, BNXT_RE_PAGE_ENTRIES,
			  BNXT_RE_NQ_MAX_ENTRIES);
	return bnxt_re_evq_open(dev, nq, index + 1, roundup_pow_of_two(sources));
}

int bnxt_re_nqs_open(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	unsigned int count = dev->en->nr_vectors - 1;

	dev->nqs = kcalloc(count, sizeof(*dev->nqs), GFP_KERNEL);
	if (!dev->nqs)
		return -ENOMEM;

	for (; ibdev->num_comp_vectors < count; ibdev->num_comp_vectors++) {
		int err = bnxt_re_nq_open(dev, ibdev->num_comp_vectors);

		if (err) {
			bnxt_re_nqs_close(ibdev);
			return err;
		}
	}
	return 0;
}

void bnxt_re_nqs_close(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);

	for (int i = 0; i < ibdev->num_comp_vectors; i++)
		bnxt_re_evq_close(&dev->nqs[i]);
	kfree(dev->nqs);
}
