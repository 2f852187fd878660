// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/boot: for a profile that began at boot, how long each initcall and each probe of a
 * device held the boot up.
 *
 * The boot goes as fast as the init task does. What that runs holds it up. A probe in another
 * task does so only while init is blocked, in a wait which that task ends; and that time is then
 * not the fault of the step that waited. So a probe that is queued, or that runs beside init,
 * costs nothing.
 */
#include <linux/device.h>
#include <linux/funcprof_boot.h>
#include <linux/kallsyms.h>
#include <linux/sched/clock.h>
#include <linux/sort.h>

#include <trace/events/sched.h>

#include "core/files.h"
#include "core/format.h"
#include "hook/tables/profile.h"
#include "lib/memory.h"

#define MAX_WAITS	16384
#define INIT_PID	1

/*
 * An initcall or a probe; @end is 0 while it runs. Times are by boot_clock(), but for @logged,
 * which is its start by the clock of the kernel's log.
 */
struct step {
	struct list_head	list;
	struct step		*parent;
	pid_t			pid;
	int			result;
	u64			logged;
	u64			start;
	u64			end;
	u64			held;		/* by a reader */
	const char		*device;	/* NULL for an initcall */
	char			name[];
};

/* A time that init was blocked for, until the task @waker woke it. */
struct wait {
	u64	start;
	u64	end;
	pid_t	waker;
};

static bool following __read_mostly;

/* Guards the steps, which are in the order of their starts, and their count of losses. */
static DEFINE_MUTEX(steps_mutex);
static LIST_HEAD(steps);
static unsigned long lost_steps;

/* Init's wakers write these, under its pi_lock; it sets @blocked_since itself. */
static struct wait *waits;
static unsigned int nr_waits;
static u64 blocked_since;

static bool is_booting(void)
{
	return READ_ONCE(following) && READ_ONCE(system_state) < SYSTEM_FREEING_INITMEM;
}

/*
 * ktime_get() moves in whole ticks until the boot has chosen a clocksource. On x86 local_clock()
 * is tied to it for most of the boot, and stands still for up to a tick after that choice. So
 * take sched_clock() itself, unless that may differ between CPUs. Linux can find that out during a
 * step, so local_clock() then goes on from where sched_clock() is.
 */
static u64 boot_clock(void)
{
#ifdef CONFIG_X86_TSC
	static atomic64_t lead;

	if (!check_tsc_unstable())
		return sched_clock();
	if (!atomic64_read(&lead))
		atomic64_cmpxchg(&lead, 0, (sched_clock() - local_clock()) ?: 1);
	return local_clock() + atomic64_read(&lead);
#else
	return local_clock();
#endif
}

static struct step *open_step(void)
{
	struct step *step;

	list_for_each_entry_reverse(step, &steps, list) {
		if (!step->end && step->pid == current->pid)
			return step;
	}
	return NULL;
}

/*
 * After a loss no more are taken, since an end could not be matched with its beginning. The task
 * may give up its CPU in here, so the step takes in that, and no time falls between the steps.
 */
static void begin_step(const char *name, const char *device)
{
	size_t length = strlen(name) + 1;
	u64 logged = local_clock(), start = boot_clock();
	struct step *step;

	guard(mutex)(&steps_mutex);
	step = lost_steps ? NULL :
	       funcprof_alloc(struct_size(step, name, length + (device ? strlen(device) + 1 : 0)));
	if (!step) {
		lost_steps++;
		return;
	}
	memcpy(step->name, name, length);
	if (device)
		step->device = memcpy(step->name + length, device, strlen(device));
	step->parent = open_step();
	step->pid = current->pid;
	list_add_tail(&step->list, &steps);
	step->logged = logged;
	step->start = start;
}

void funcprof_step_end(int result)
{
	struct step *step;

	if (!is_booting())
		return;
	/* Work that the step has queued may be due to take the CPU. That is the step's doing. */
	preempt_check_resched();
	guard(mutex)(&steps_mutex);
	step = lost_steps ? NULL : open_step();
	if (step) {
		step->end = max(boot_clock(), step->start + 1);
		/* A probe's error comes as a positive number. */
		step->result = step->device ? -abs(result) : result;
	}
}

void funcprof_probe_begin(const struct device *dev, const struct device_driver *driver)
{
	if (is_booting())
		begin_step(driver->name, dev_name(dev));
}

void funcprof_initcall_begin(initcall_t function)
{
	char name[KSYM_SYMBOL_LEN];

	if (!is_booting())
		return;
	snprintf(name, sizeof(name), "%ps", function);
	begin_step(name, NULL);
}

static void on_switch(void *unused, bool preempt, struct task_struct *prev,
		      struct task_struct *next, unsigned int state)
{
	if (prev->pid == INIT_PID && !preempt && state != TASK_RUNNING)
		WRITE_ONCE(blocked_since, boot_clock());
	else if (next->pid == INIT_PID)
		WRITE_ONCE(blocked_since, 0);
}

static void on_waking(void *unused, struct task_struct *task)
{
	u64 since = READ_ONCE(blocked_since);

	if (task->pid != INIT_PID || !since || !in_task() || !is_booting() || nr_waits == MAX_WAITS)
		return;
	waits[nr_waits] = (struct wait){ since, boot_clock(), current->pid };
	/* Pairs with the acquire in weigh_steps(). */
	smp_store_release(&nr_waits, nr_waits + 1);
}

/* Nothing tells of the end of the boot, so this looks for it. */
static void stop_following(struct work_struct *work)
{
	if (is_booting()) {
		schedule_delayed_work(to_delayed_work(work), HZ / 10);
		return;
	}
	unregister_trace_sched_waking(on_waking, NULL);
	unregister_trace_sched_switch(on_switch, NULL);
}

static u64 overlap(const struct step *step, u64 start, u64 end)
{
	return funcprof_elapsed(max(step->start, start), min(step->end, end));
}

/* Move the part of @wait that @probe ran for from init's steps to it. */
static void charge(const struct wait *wait, struct step *probe)
{
	u64 ns = overlap(probe, wait->start, wait->end);
	struct step *step;

	probe->held += ns;
	if (!ns || probe->parent)
		return;
	list_for_each_entry(step, &steps, list) {
		if (step->pid == INIT_PID)
			step->held -= overlap(step, max(probe->start, wait->start),
					      min(probe->end, wait->end));
	}
}

/* Set each step's own part of the boot's time. That of a step within it is not its own. */
static void weigh_steps(void)
{
	/* Pairs with the release in on_waking(). */
	unsigned int count = smp_load_acquire(&nr_waits), i;
	struct step *step;

	list_for_each_entry(step, &steps, list)
		step->held = step->pid == INIT_PID ? funcprof_elapsed(step->start, step->end) : 0;
	list_for_each_entry(step, &steps, list) {
		for (i = 0; i < count && step->pid != INIT_PID; i++) {
			if (waits[i].waker == step->pid)
				charge(&waits[i], step);
		}
		cond_resched();
	}
	/* A step comes before those within it, so it gives its parent its whole time. */
	list_for_each_entry(step, &steps, list) {
		if (step->parent)
			step->parent->held -= min(step->held, step->parent->held);
	}
}

static int compare_steps(const void *left, const void *right)
{
	const struct step *a = *(void * const *)left, *b = *(void * const *)right;

	if (a->held != b->held)
		return a->held < b->held ? 1 : -1;
	return (a->start > b->start) - (a->start < b->start);
}

/* The steps belong to the profile of the boot, and not to a later one. */
static bool has_boot_profile(void)
{
	guard(mutex)(&funcprof_profiler.mutex);
	return funcprof_profile() && funcprof_profile()->at_boot;
}

/* Once the boot is over the steps never change, so the rows can be the steps themselves. */
static int take(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	static bool weighed;
	struct step *step;

	if (is_booting() || !has_boot_profile())
		return 0;

	guard(mutex)(&steps_mutex);
	if (!weighed)
		weigh_steps();
	weighed = true;
	snapshot->rows = funcprof_arena_alloc(&snapshot->symtab.arena,
					      (list_count_nodes(&steps) + 1) * sizeof(void *));
	if (!snapshot->rows)
		return -ENOMEM;
	list_for_each_entry(step, &steps, list) {
		if (step->end)
			snapshot->rows[snapshot->nr_rows++] = step;
	}
	sort(snapshot->rows, snapshot->nr_rows, sizeof(void *), compare_steps, NULL);
	return 0;
}

static void put_text(struct seq_file *m, const char *text)
{
	seq_puts(m, text && *text ? " " : " -");
	seq_escape_str(m, text ?: "", FUNCPROF_ESCAPE_FLAGS, FUNCPROF_ESCAPED);
}

static void show(struct seq_file *m, const struct funcprof_snapshot *snapshot, const void *row)
{
	const struct step *step = row;

	seq_printf(m, "%llu %llu %llu %d %d %s", step->held, step->end - step->start,
		   step->logged, step->pid, step->result, step->device ? "probe" : "initcall");
	put_text(m, step->name);
	put_text(m, step->device);
	seq_putc(m, '\n');
}

static int lost_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%lu\n", READ_ONCE(lost_steps) + (READ_ONCE(nr_waits) == MAX_WAITS));
	return 0;
}

/* The profiler has a function of its own for this parameter, which checks the value. */
static int __init follow_boot(char *mode)
{
	following = true;
	return 0;
}
early_param("funcprof", follow_boot);

/* Without these, an initcall seems to hold the boot up for as long as it waits for a probe. */
static int __init follow_waits(void)
{
	static DECLARE_DELAYED_WORK(stop_work, stop_following);

	if (!following)
		return 0;
	waits = funcprof_alloc(MAX_WAITS * sizeof(*waits));
	if (waits && !register_trace_sched_switch(on_switch, NULL)) {
		if (!register_trace_sched_waking(on_waking, NULL)) {
			schedule_delayed_work(&stop_work, HZ / 10);
			return 0;
		}
		unregister_trace_sched_switch(on_switch, NULL);
	}
	pr_warn("funcprof: out of memory; the boot's waits for probes are not followed\n");
	return -ENOMEM;
}
pure_initcall(follow_waits);

static int __init boot_init(void)
{
	static const struct funcprof_view views[] __initconst = {
		{ "boot", take, "held_ns duration_ns start_ns pid result kind name device\n",
		  show },
		{}
	};
	static const struct funcprof_control controls[] __initconst = {
		{ "boot_lost", lost_show },
		{}
	};

	if (!funcprof_profiler.dir)
		return 0;
	return funcprof_add_views(&funcprof_profiler, funcprof_profiler.dir, views) ?:
	       funcprof_add_controls(&funcprof_profiler, funcprof_profiler.dir, controls);
}
device_initcall(boot_init);
