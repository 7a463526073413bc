// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Doorbells queue up in one FIFO, and the adapter drops what does not fit. So
 * everyone who rings looks at the FIFO now and then, and waits while it is too
 * full. Whoever finds it far too full raises an alert, which makes everyone
 * look more often until calm returns.
 *
 * A look stalls the CPU for a round trip to the adapter, and a kernel caller
 * holds a lock with interrupts off. While it is calm, a worker looks instead.
 */

#include <linux/delay.h>

#include "doorbell.h"
#include "hw/hwrm.h"

#define BNXT_RE_LEVEL_CALM	127	/* one doorbell in 512 */
#define BNXT_RE_LEVEL_ALWAYS	U16_MAX
#define BNXT_RE_FIFO_CALM	250	/* entries above which to wait */
#define BNXT_RE_FIFO_BUSY	1000	/* room to oscillate, under load */
#define BNXT_RE_PACING_MS	5
#define BNXT_RE_PACING_STEP_US	128
#define BNXT_RE_PACING_WAIT_US	1000

static struct bnxt_re_dev *bnxt_re_pacing_dev(struct bnxt_re_pacing *pacing)
{
	return container_of(pacing, struct bnxt_re_dev, pacing);
}

/* An adapter that has gone reads as all ones, and so as empty. */
static u32 bnxt_re_fifo_used(struct bnxt_re_pacing *pacing)
{
	const struct bnxt_re_pacing_page *fifo = &pacing->format;
	u32 room = readl(bnxt_re_pacing_dev(pacing)->regs + fifo->grc_reg_offset);

	room = (room & fifo->fifo_room_mask) >> fifo->fifo_room_shift;
	return fifo->fifo_max_depth - min(room, fifo->fifo_max_depth);
}

static u32 bnxt_re_pacing_threshold(const struct bnxt_re_pacing *pacing)
{
	return READ_ONCE(pacing->level) > BNXT_RE_LEVEL_CALM ? BNXT_RE_FIFO_BUSY :
							       BNXT_RE_FIFO_CALM;
}

static void bnxt_re_pacing_publish(struct bnxt_re_pacing *pacing)
{
	u32 level = pacing->alerted ? BNXT_RE_LEVEL_ALWAYS : pacing->level;
	u32 threshold = bnxt_re_pacing_threshold(pacing);

	bnxt_re_gate_set_toll(bnxt_re_pacing_dev(pacing), level + 1);
	WRITE_ONCE(pacing->page->do_pacing, level);
	WRITE_ONCE(pacing->page->pacing_th, threshold);
	/* One alert at a time is enough. */
	WRITE_ONCE(pacing->page->alarm_th,
		   pacing->alerted ? pacing->format.fifo_max_depth : 2 * threshold);
}

static bool bnxt_re_pacing_runs(struct bnxt_re_pacing *pacing)
{
	return pacing->page && !bnxt_re_gate_is_closed(bnxt_re_pacing_dev(pacing));
}

static void bnxt_re_pacing_queue(struct bnxt_re_pacing *pacing, unsigned int ms)
{
	queue_delayed_work(hca_wq, &pacing->work, msecs_to_jiffies(ms));
}

static bool bnxt_re_pacing_calm(const struct bnxt_re_pacing *pacing)
{
	return !READ_ONCE(pacing->alerted) && READ_ONCE(pacing->level) == BNXT_RE_LEVEL_CALM;
}

static void bnxt_re_pacing_raise(struct bnxt_re_pacing *pacing)
{
	WRITE_ONCE(pacing->alerted, true);
	pacing->alerts++;
	bnxt_re_pacing_publish(pacing);
}

static void bnxt_re_pacing_work(struct work_struct *work)
{
	struct bnxt_re_pacing *pacing = container_of(work, typeof(*pacing), work.work);
	u32 level;

	guard(spinlock_irqsave)(&pacing->lock);

	if (!bnxt_re_pacing_runs(pacing))
		return;

	if (bnxt_re_pacing_calm(pacing)) {
		if (bnxt_re_fifo_used(pacing) > 2 * BNXT_RE_FIFO_CALM)
			bnxt_re_pacing_raise(pacing);
	} else if (bnxt_re_fifo_used(pacing) <= bnxt_re_pacing_threshold(pacing)) {
		level = pacing->level;
		if (pacing->alerted)
			level *= level > BNXT_RE_LEVEL_CALM ? 2 : 8;
		else
			level -= level / 8;
		WRITE_ONCE(pacing->level, clamp_t(u32, level, BNXT_RE_LEVEL_CALM,
						  BNXT_RE_LEVEL_ALWAYS));
		pacing->recoveries += pacing->alerted;
		WRITE_ONCE(pacing->alerted, false);
		bnxt_re_pacing_publish(pacing);
	}
	if (!bnxt_re_pacing_calm(pacing)) {
		pacing->rounds++;
		bnxt_re_pacing_queue(pacing, BNXT_RE_PACING_MS);
	}
}

/* Any context. */
void bnxt_re_pacing_alert(struct bnxt_re_dev *dev)
{
	struct bnxt_re_pacing *pacing = &dev->pacing;

	guard(spinlock_irqsave)(&pacing->lock);

	if (!bnxt_re_pacing_runs(pacing) || pacing->alerted)
		return;

	bnxt_re_pacing_raise(pacing);
	bnxt_re_pacing_queue(pacing, BNXT_RE_PACING_MS);
}

static void bnxt_re_pacing_delegate(struct bnxt_re_pacing *pacing)
{
	guard(spinlock_irqsave)(&pacing->lock);

	if (bnxt_re_pacing_runs(pacing))
		bnxt_re_pacing_queue(pacing, 0);
}

/* Interrupts may be off, so the wait is short. */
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

/* Comes before each doorbell that takes the slow path. */
void bnxt_re_pace(struct bnxt_re_dev *dev)
{
	if (bnxt_re_pacing_calm(&dev->pacing))
		bnxt_re_pacing_delegate(&dev->pacing);
	else
		bnxt_re_pacing_wait(dev);
}

static void bnxt_re_pacing_page_end(struct bnxt_re_pacing *pacing)
{
	if (!pacing->page)
		return;

	WRITE_ONCE(pacing->page->do_pacing, 0);
	WRITE_ONCE(pacing->page->pacing_th, U32_MAX);
	WRITE_ONCE(pacing->page->dev_err_state, 1);
}

/* The provider waits for the FIFO without a bound, so let it go. The gate is closed. */
void bnxt_re_pacing_release_users(struct bnxt_re_dev *dev)
{
	guard(spinlock_irqsave)(&dev->pacing.lock);

	bnxt_re_pacing_page_end(&dev->pacing);
}

void bnxt_re_pacing_init(struct bnxt_re_dev *dev)
{
	spin_lock_init(&dev->pacing.lock);
	INIT_DELAYED_WORK(&dev->pacing.work, bnxt_re_pacing_work);
	dev->pacing.level = BNXT_RE_LEVEL_CALM;
}

/* Returns -EOPNOTSUPP if there is no FIFO register that works. */
static int bnxt_re_fifo_find(struct bnxt_re_dev *dev)
{
	struct bnxt_re_pacing_page *fifo = &dev->pacing.format;
	struct bnxt_re_hwrm_pacing answer = {};
	struct bnxt_re_hwrm_hdr req = {};
	u32 reg;
	int err;

	if (!dev->limits.pacing)
		return -EOPNOTSUPP;

	err = bnxt_re_hwrm(dev, BNXT_RE_HWRM_PACING_CONFIG, &req, sizeof(req),
			   &answer, sizeof(answer));
	if (hca_cmd_in_doubt(err))
		return err;

	reg = le32_to_cpu(answer.fifo_reg);
	if (err || FIELD_GET(BNXT_RE_FIFO_REG_SPACE, reg) != BNXT_RE_FIFO_REG_INTERNAL ||
	    answer.room_shift >= BITS_PER_TYPE(u32))
		return -EOPNOTSUPP;

	fifo->fifo_max_depth = le32_to_cpu(answer.fifo_depth) ?:
			       dev->gen == BNXT_RE_P7 ? BNXT_RE_P7_FIFO_DEPTH :
							BNXT_RE_P5_FIFO_DEPTH;
	fifo->fifo_room_mask = le32_to_cpu(answer.room_mask);
	fifo->fifo_room_shift = answer.room_shift;
	fifo->grc_reg_offset = BNXT_RE_REG_WINDOW + (reg & BNXT_RE_WINDOW_OFFSET);
	writel(reg & BNXT_RE_WINDOW_PAGE, dev->regs + BNXT_RE_REG_WINDOW_BASE);

	/* A register that says full from the start would stop everyone. */
	if (bnxt_re_fifo_used(&dev->pacing) >= fifo->fifo_max_depth - 1)
		return -EOPNOTSUPP;
	return 0;
}

int bnxt_re_pacing_start(struct ib_device *ibdev)
{
	struct bnxt_re_dev *dev = to_bnxt_re_dev(ibdev);
	struct bnxt_re_pacing *pacing = &dev->pacing;
	struct bnxt_re_pacing_page *page;
	int err;

	err = bnxt_re_fifo_find(dev);
	if (err)
		return err == -EOPNOTSUPP ? 0 : err;

	page = (void *)get_zeroed_page(GFP_KERNEL);
	if (!page)
		return -ENOMEM;
	*page = pacing->format;

	guard(spinlock_irqsave)(&pacing->lock);
	pacing->page = page;
	if (bnxt_re_pacing_runs(pacing))
		bnxt_re_pacing_publish(pacing);
	return 0;
}

/* A process that has the page mapped keeps it. */
void bnxt_re_pacing_stop(struct ib_device *ibdev)
{
	struct bnxt_re_pacing *pacing = &to_bnxt_re_dev(ibdev)->pacing;

	scoped_guard(spinlock_irqsave, &pacing->lock) {
		bnxt_re_pacing_page_end(pacing);
		free_page((unsigned long)pacing->page);
		pacing->page = NULL;
	}
	cancel_delayed_work_sync(&pacing->work);
}
