// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Doorbells queue up in one FIFO, and the adapter drops what does not fit. So
 * everyone who rings checks the FIFO now and then, and waits while it is too full.
 * Whoever finds it far too full raises an alert, which makes everyone check more
 * often until the load has passed.
 *
 * A check stalls the CPU for a round trip to the adapter, and a kernel caller holds a
 * lock with interrupts off. So while pacing is idle, the CPU's lookout checks in the
 * caller's place, as soon as interrupts are on again. A lookout is an irq_work, because
 * a worker can be starved, and waking one may write another CPU's cache lines.
 */

#include <linux/delay.h>

#include "adapter/hwrm.h"
#include "adapter/pacing.h"
#include "bnxt_re.h"

/* At the idle level, one doorbell in 512 is preceded by a check. */
#define BNXT_RE_LEVEL_IDLE	127
#define BNXT_RE_LEVEL_ALWAYS	U16_MAX

/* Callers wait above so many entries. Under load, the FIFO gets room to oscillate. */
#define BNXT_RE_FIFO_IDLE	250
#define BNXT_RE_FIFO_BUSY	1000

/*
 * A CPU that keeps interrupts off may leave so many more checks to a lookout that has not
 * made the last one yet. With that last one, their doorbells fill a fifth of P5's FIFO.
 */
#define BNXT_RE_MAX_OVERDUE	3

#define BNXT_RE_PACING_MS	5
#define BNXT_RE_PACING_STEP_US	128
#define BNXT_RE_PACING_WAIT_US	1000

static struct bnxt_re_dev *bnxt_re_pacing_dev(struct bnxt_re_pacing *pacing)
{
	return container_of(pacing, struct bnxt_re_dev, pacing);
}

/* An adapter that has gone reads as all ones, and so its FIFO as empty. */
static u32 bnxt_re_fifo_used(struct bnxt_re_pacing *pacing)
{
	const struct bnxt_re_pacing_page *fifo = &pacing->format;
	u32 room;

	room = readl(bnxt_re_pacing_dev(pacing)->regs + fifo->grc_reg_offset);
	room = (room & fifo->fifo_room_mask) >> fifo->fifo_room_shift;
	return fifo->fifo_max_depth - min(room, fifo->fifo_max_depth);
}

static u32 bnxt_re_pacing_threshold(const struct bnxt_re_pacing *pacing)
{
	if (READ_ONCE(pacing->level) > BNXT_RE_LEVEL_IDLE)
		return BNXT_RE_FIFO_BUSY;
	return BNXT_RE_FIFO_IDLE;
}

/* Makes the kernel's callers and user space follow the present level. */
static void bnxt_re_pacing_publish(struct bnxt_re_pacing *pacing)
{
	u32 threshold = bnxt_re_pacing_threshold(pacing);
	u32 alarm = 2 * threshold;
	u32 level = pacing->level;

	lockdep_assert_held(&pacing->lock);

	/* During an alert every doorbell is checked, and no second alert is raised. */
	if (pacing->alerted) {
		level = BNXT_RE_LEVEL_ALWAYS;
		alarm = pacing->format.fifo_max_depth;
	}

	set_mask_bits(&bnxt_re_pacing_dev(pacing)->throttle, ~BNXT_RE_THROTTLE_DROP, level + 1);
	WRITE_ONCE(pacing->page->do_pacing, level);
	WRITE_ONCE(pacing->page->pacing_th, threshold);
	WRITE_ONCE(pacing->page->alarm_th, alarm);
}

static bool bnxt_re_pacing_is_enabled(struct bnxt_re_pacing *pacing)
{
	lockdep_assert_held(&pacing->lock);

	return pacing->page && !bnxt_re_throttle_drops(&bnxt_re_pacing_dev(pacing)->throttle);
}

static bool bnxt_re_pacing_is_idle(const struct bnxt_re_pacing *pacing)
{
	return !READ_ONCE(pacing->alerted) && READ_ONCE(pacing->level) == BNXT_RE_LEVEL_IDLE;
}

static void bnxt_re_pacing_queue(struct bnxt_re_pacing *pacing)
{
	queue_delayed_work(hca_wq, &pacing->work, msecs_to_jiffies(BNXT_RE_PACING_MS));
}

/*
 * The FIFO has room again. The end of an alert raises the level, so that the next
 * burst is caught earlier. Each round without an alert lowers it by an eighth.
 */
static void bnxt_re_pacing_adjust(struct bnxt_re_pacing *pacing)
{
	u32 level = pacing->level;

	if (!pacing->alerted)
		level -= level / 8;
	else if (level > BNXT_RE_LEVEL_IDLE)
		level *= 2;
	else
		level *= 8;
	WRITE_ONCE(pacing->level, clamp_t(u32, level, BNXT_RE_LEVEL_IDLE, BNXT_RE_LEVEL_ALWAYS));

	if (pacing->alerted)
		pacing->recoveries++;
	WRITE_ONCE(pacing->alerted, false);
	bnxt_re_pacing_publish(pacing);
}

static void bnxt_re_pacing_work(struct work_struct *work)
{
	struct bnxt_re_pacing *pacing = container_of(work, typeof(*pacing), work.work);

	guard(spinlock_irqsave)(&pacing->lock);

	if (!bnxt_re_pacing_is_enabled(pacing))
		return;

	if (bnxt_re_fifo_used(pacing) <= bnxt_re_pacing_threshold(pacing))
		bnxt_re_pacing_adjust(pacing);

	if (!bnxt_re_pacing_is_idle(pacing)) {
		pacing->rounds++;
		bnxt_re_pacing_queue(pacing);
	}
}

/**
 * bnxt_re_pacing_alert() - report that the doorbell FIFO is far too full
 * @dev: the device
 *
 * Context: Any. Takes the pacing lock.
 */
void bnxt_re_pacing_alert(struct bnxt_re_dev *dev)
{
	struct bnxt_re_pacing *pacing = &dev->pacing;

	guard(spinlock_irqsave)(&pacing->lock);

	if (!bnxt_re_pacing_is_enabled(pacing) || pacing->alerted)
		return;

	WRITE_ONCE(pacing->alerted, true);
	pacing->alerts++;
	bnxt_re_pacing_publish(pacing);
	bnxt_re_pacing_queue(pacing);
}

static void bnxt_re_lookout_work(struct irq_work *work)
{
	struct bnxt_re_lookout *lookout = container_of(work, struct bnxt_re_lookout, work);
	struct bnxt_re_dev *dev = lookout->dev;

	atomic_set(&lookout->overdue, 0);

	/* Like a doorbell, the read must be over a grace period after doorbells are disabled. */
	guard(rcu)();

	if (bnxt_re_throttle_drops(&dev->throttle) || !bnxt_re_pacing_is_idle(&dev->pacing))
		return;
	if (bnxt_re_fifo_used(&dev->pacing) > 2 * BNXT_RE_FIFO_IDLE)
		bnxt_re_pacing_alert(dev);
}

/* Leaves a check to this CPU's lookout. Returns false if that is too far behind. */
static bool bnxt_re_pacing_defer(struct bnxt_re_pacing *pacing)
{
	struct bnxt_re_lookout *lookout = raw_cpu_ptr(pacing->lookouts);

	if (irq_work_queue(&lookout->work))
		return true;

	return atomic_add_unless(&lookout->overdue, 1, BNXT_RE_MAX_OVERDUE);
}

/* Interrupts may be off, so the wait is bounded even if the FIFO stays full. */
static void bnxt_re_pacing_wait(struct bnxt_re_dev *dev)
{
	struct bnxt_re_pacing *pacing = &dev->pacing;
	u32 step = 1;

	for (u32 waited = 0; waited < BNXT_RE_PACING_WAIT_US; waited += step) {
		u32 threshold = bnxt_re_pacing_threshold(pacing);
		u32 used = bnxt_re_fifo_used(pacing);

		if (used <= threshold)
			break;
		if (!waited)
			hca_count(dev->journal, HCA_PACING_WAITS, 1);
		if (used > 2 * threshold && !READ_ONCE(pacing->alerted))
			bnxt_re_pacing_alert(dev);

		step = min_t(u32, 2 * step, BNXT_RE_PACING_STEP_US);
		udelay(step);
	}
}

/**
 * bnxt_re_pace() - check the FIFO before a doorbell that takes the slow path
 * @dev: the device
 *
 * Context: As bnxt_re_ring(). May spin for about a millisecond, and may take the pacing lock.
 */
void bnxt_re_pace(struct bnxt_re_dev *dev)
{
	if (bnxt_re_pacing_is_idle(&dev->pacing) && bnxt_re_pacing_defer(&dev->pacing))
		return;

	bnxt_re_pacing_wait(dev);
}

static void bnxt_re_pacing_page_disable(struct bnxt_re_pacing *pacing)
{
	lockdep_assert_held(&pacing->lock);

	if (!pacing->page)
		return;

	WRITE_ONCE(pacing->page->do_pacing, 0);
	WRITE_ONCE(pacing->page->pacing_th, U32_MAX);
	WRITE_ONCE(pacing->page->dev_err_state, 1);
}

/**
 * bnxt_re_pacing_release_users() - end the waits of user space for the FIFO
 * @dev: the device, whose doorbells have been disabled
 *
 * The provider waits without a bound, and a failed adapter may never empty its FIFO.
 *
 * Context: Any. Takes the pacing lock.
 */
void bnxt_re_pacing_release_users(struct bnxt_re_dev *dev)
{
	guard(spinlock_irqsave)(&dev->pacing.lock);

	bnxt_re_pacing_page_disable(&dev->pacing);
}

/**
 * bnxt_re_pacing_init() - prepare pacing, without touching the adapter
 * @dev: the device
 *
 * Context: Any.
 */
void bnxt_re_pacing_init(struct bnxt_re_dev *dev)
{
	spin_lock_init(&dev->pacing.lock);
	INIT_DELAYED_WORK(&dev->pacing.work, bnxt_re_pacing_work);
	dev->pacing.level = BNXT_RE_LEVEL_IDLE;
}

static u32 bnxt_re_fifo_depth(const struct bnxt_re_dev *dev,
			      const struct bnxt_re_hwrm_pacing *answer)
{
	if (answer->fifo_depth)
		return le32_to_cpu(answer->fifo_depth);
	return dev->gen == BNXT_RE_P7 ? BNXT_RE_P7_FIFO_DEPTH : BNXT_RE_P5_FIFO_DEPTH;
}

/* Makes the FIFO's register readable, or returns -EOPNOTSUPP if there is none that works. */
static int bnxt_re_fifo_find(struct bnxt_re_dev *dev)
{
	struct bnxt_re_pacing_page *fifo = &dev->pacing.format;
	struct bnxt_re_hwrm_pacing answer = {};
	struct bnxt_re_hwrm_hdr req = {};
	u32 reg;
	int err;

	if (!dev->caps.pacing)
		return -EOPNOTSUPP;

	err = bnxt_re_hwrm(dev, BNXT_RE_HWRM_PACING_CONFIG, &req, sizeof(req),
			   &answer, sizeof(answer));
	if (hca_cmd_in_doubt(err))
		return err;
	if (err)
		return -EOPNOTSUPP;

	reg = le32_to_cpu(answer.fifo_reg);
	if (FIELD_GET(BNXT_RE_FIFO_REG_SPACE, reg) != BNXT_RE_FIFO_REG_INTERNAL ||
	    answer.room_shift >= BITS_PER_TYPE(u32))
		return -EOPNOTSUPP;

	fifo->fifo_max_depth = bnxt_re_fifo_depth(dev, &answer);
	fifo->fifo_room_mask = le32_to_cpu(answer.room_mask);
	fifo->fifo_room_shift = answer.room_shift;
	fifo->grc_reg_offset = BNXT_RE_REG_WINDOW + (reg & BNXT_RE_WINDOW_OFFSET);
	writel(reg & BNXT_RE_WINDOW_PAGE, dev->regs + BNXT_RE_REG_WINDOW_BASE);

	/* A register that reads as full from the start would make everyone wait for ever. */
	if (bnxt_re_fifo_used(&dev->pacing) >= fifo->fifo_max_depth - 1)
		return -EOPNOTSUPP;
	return 0;
}

static int bnxt_re_lookouts_alloc(struct bnxt_re_dev *dev)
{
	unsigned int cpu;

	dev->pacing.lookouts = alloc_percpu(struct bnxt_re_lookout);
	if (!dev->pacing.lookouts)
		return -ENOMEM;

	for_each_possible_cpu(cpu) {
		struct bnxt_re_lookout *lookout = per_cpu_ptr(dev->pacing.lookouts, cpu);

		init_irq_work(&lookout->work, bnxt_re_lookout_work);
		lookout->dev = dev;
	}
	return 0;
}

/* The throttle picks no more doorbells, but one that it has picked may still queue a lookout. */
static void bnxt_re_lookouts_free(struct bnxt_re_pacing *pacing)
{
	unsigned int cpu;

	synchronize_rcu();
	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu_ptr(pacing->lookouts, cpu)->work);
	free_percpu(pacing->lookouts);
	pacing->lookouts = NULL;
}

/**
 * bnxt_re_pacing_up() - start pacing, if the adapter supports it
 * @ibdev: the device
 *
 * Context: May sleep.
 * Return: 0, also without pacing, or an errno.
 */
int bnxt_re_pacing_up(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_pacing *pacing = &dev->pacing;
	struct bnxt_re_pacing_page *page;
	int err;

	err = bnxt_re_fifo_find(dev);
	if (err == -EOPNOTSUPP)
		return 0;
	if (err)
		return err;

	page = (void *)get_zeroed_page(GFP_KERNEL);
	if (!page)
		return -ENOMEM;
	*page = pacing->format;

	err = bnxt_re_lookouts_alloc(dev);
	if (err) {
		free_page((unsigned long)page);
		return err;
	}

	guard(spinlock_irqsave)(&pacing->lock);
	pacing->page = page;
	if (bnxt_re_pacing_is_enabled(pacing))
		bnxt_re_pacing_publish(pacing);
	return 0;
}

/**
 * bnxt_re_pacing_down() - undo bnxt_re_pacing_up()
 * @ibdev: the device
 *
 * A process that has the shared page mapped keeps a reference to it.
 *
 * Context: May sleep.
 */
void bnxt_re_pacing_down(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_pacing *pacing = &dev->pacing;

	if (!pacing->lookouts)
		return;

	scoped_guard(spinlock_irqsave, &pacing->lock) {
		set_mask_bits(&dev->throttle, ~BNXT_RE_THROTTLE_DROP, 0);
		bnxt_re_pacing_page_disable(pacing);
		free_page((unsigned long)pacing->page);
		pacing->page = NULL;
	}
	bnxt_re_lookouts_free(pacing);
	cancel_delayed_work_sync(&pacing->work);
}
