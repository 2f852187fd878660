// SPDX-License-Identifier: GPL-2.0
/*
 * The files in funcprof/locks/.
 */
#include <linux/timekeeping.h>
#include <linux/tracefs.h>

#include "collectors/functions/control.h"
#include "collectors/locks/locks.h"
#include "core/files.h"
#include "core/format.h"
#include "lib/memory.h"

#define SEPARATORS	", \t\n"

static int refuse_running(const struct funcprof_control *control, const char *text)
{
	return funcprof_refuse(control, text, -EBUSY,
			       "Lock waits are being collected; write 0 to funcprof/locks/enable first");
}

static int enable_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_locks_mutex);
	seq_printf(m, "%d\n", funcprof_locks_running);
	return 0;
}

static int enable_store(const struct funcprof_control *control, const char *text)
{
	int err = 0;

	guard(mutex)(&funcprof_locks_mutex);
	if (!strcmp(text, "0"))
		funcprof_locks_stop();
	else if (!strcmp(text, "1"))
		err = funcprof_locks_start();
	else
		return funcprof_refuse(control, text, -EINVAL, "Write 1 or 0");

	if (err == -EINVAL)
		return funcprof_refuse(control, text, err,
				       "A lock in lock_names, or the cgroup, is gone; write that file again");
	return err ? funcprof_refuse(control, text, err, "Not enough memory to start") : 0;
}

static int discard_store(const struct funcprof_control *control, const char *text)
{
	if (strcmp(text, "1"))
		return funcprof_refuse(control, text, -EINVAL, "Write 1 to discard the waits");

	guard(mutex)(&funcprof_locks_mutex);
	if (funcprof_locks_running)
		return refuse_running(control, text);
	funcprof_locks_free();
	return 0;
}

static int filter_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_locks_mutex);
	seq_printf(m, "%lluns\n", funcprof_lock_settings.filter_ns);
	return 0;
}

static int filter_store(const struct funcprof_control *control, const char *text)
{
	u64 ns;
	int err = funcprof_store_duration(control, text, &ns);

	if (err)
		return err;

	guard(mutex)(&funcprof_locks_mutex);
	if (funcprof_locks_running)
		return refuse_running(control, text);
	funcprof_lock_settings.filter_ns = ns;
	return 0;
}

static int set_number(const struct funcprof_control *control, const char *text,
		      unsigned int *setting, unsigned int value)
{
	guard(mutex)(&funcprof_locks_mutex);
	if (funcprof_locks_running)
		return refuse_running(control, text);
	*setting = value;
	return 0;
}

static int memory_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_locks_mutex);
	seq_printf(m, "%u\n", funcprof_lock_settings.max_memory_kb);
	return 0;
}

static int memory_store(const struct funcprof_control *control, const char *text)
{
	unsigned int kb;

	if (kstrtouint(text, 10, &kb) || kb < FUNCPROF_MIN_MEMORY_KB || kb > FUNCPROF_MAX_MEMORY_KB)
		return funcprof_refuse(control, text, -EINVAL,
				       "Write a number of KiB from "
				       __stringify(FUNCPROF_MIN_MEMORY_KB)
				       " to " __stringify(FUNCPROF_MAX_MEMORY_KB));
	return set_number(control, text, &funcprof_lock_settings.max_memory_kb, kb);
}

/* A setting that is a set of @names, one for each bit. An empty line gives @usual. */
struct choice {
	struct funcprof_control	control;
	unsigned int		*bits;
	const char * const	*names;
	unsigned int		usual;
	const char		*remedy;
};

static int choice_show(struct seq_file *m, const struct funcprof_control *control)
{
	const struct choice *choice = container_of(control, struct choice, control);
	unsigned int i;

	guard(mutex)(&funcprof_locks_mutex);
	for (i = 0; choice->names[i]; i++) {
		if (*choice->bits & BIT(i))
			seq_printf(m, "%s%c", choice->names[i],
				   *choice->bits >> i > 1 ? ' ' : '\n');
	}
	return 0;
}

/* The names that are @word, or @word and a dash: "rwsem" is "rwsem-read" and "rwsem-write". */
static unsigned int match_word(const char * const *names, const char *word, size_t length)
{
	unsigned int bits = 0, i;

	for (i = 0; names[i]; i++) {
		if (!strncmp(names[i], word, length) &&
		    (!names[i][length] || names[i][length] == '-'))
			bits |= BIT(i);
	}
	return bits;
}

static int choice_store(const struct funcprof_control *control, const char *text)
{
	const struct choice *choice = container_of(control, struct choice, control);
	const char *word = text;
	unsigned int bits = 0;

	while (*(word += strspn(word, SEPARATORS))) {
		size_t length = strcspn(word, SEPARATORS);
		unsigned int matched = match_word(choice->names, word, length);

		if (!matched)
			return __funcprof_refuse(control, text, word - text, -EINVAL,
						 &choice->remedy);
		bits |= matched;
		word += length;
	}
	return set_number(control, text, choice->bits, bits ?: choice->usual);
}

static const struct choice choices[] = {
	{
		{ "group_by", choice_show, choice_store },
		&funcprof_lock_settings.groups, funcprof_lock_group_names, BIT(FUNCPROF_BY_CALLER),
		"No such key; choose from caller, lock, task, cgroup, owner, stack and owner_stack",
	}, {
		{ "types", choice_show, choice_store },
		&funcprof_lock_settings.types, funcprof_lock_type_names, FUNCPROF_ALL_LOCK_TYPES,
		"No such type; choose from spinlock, mutex, rtmutex, semaphore, and rwlock, rwsem, percpu or rt with an optional -read or -write",
	},
};

/* One of funcprof_lock_lists. It is checked now, and looked up again at each start. */
struct list {
	struct funcprof_control	control;
	enum funcprof_lock_list	index;
	const char		*remedy;
};

static int list_show(struct seq_file *m, const struct funcprof_control *control)
{
	const struct list *list = container_of(control, struct list, control);

	guard(mutex)(&funcprof_locks_mutex);
	seq_printf(m, "%s\n", funcprof_lock_lists[list->index] ?: "");
	return 0;
}

static int list_check(const struct list *list, const char *text)
{
	struct funcprof_lock_scope *trial __free(kvfree) = funcprof_alloc(sizeof(*trial));
	size_t position;
	int err;

	if (!trial)
		return -ENOMEM;
	err = funcprof_lock_scope_parse(trial, list->index, text, &position);
	funcprof_lock_scope_free(trial);
	if (err == -EINVAL)
		return __funcprof_refuse(&list->control, text, position, err, &list->remedy);
	return err;
}

static int list_store(const struct funcprof_control *control, const char *text)
{
	const struct list *list = container_of(control, struct list, control);
	int err = list_check(list, text);
	char *copy;

	if (err)
		return err;

	guard(mutex)(&funcprof_locks_mutex);
	if (funcprof_locks_running)
		return refuse_running(control, text);
	copy = kstrdup(text, FUNCPROF_GFP);
	if (!copy)
		return -ENOMEM;
	kfree(funcprof_lock_lists[list->index]);
	funcprof_lock_lists[list->index] = copy;
	return 0;
}

static const struct list lists[] = {
	{
		{ "lock_names", list_show, list_store }, FUNCPROF_LIST_NAMES,
		"No such lock; write up to " __stringify(FUNCPROF_LOCK_MAX_NAMES)
		" names from the lock column (a symbol needs CONFIG_KALLSYMS_ALL)",
	}, {
		{ "pids", list_show, list_store }, FUNCPROF_LIST_PIDS,
		"Write up to " __stringify(FUNCPROF_LOCK_MAX_PIDS) " process or thread ids",
	}, {
		{ "cgroup", list_show, list_store }, FUNCPROF_LIST_CGROUP,
		"No such cgroup; write its path below the cgroup2 mount, as in /proc/PID/cgroup",
	},
};

static int locks_status_show(struct seq_file *m, const struct funcprof_control *control)
{
	static const char * const names[FUNCPROF_LOCK_COUNTERS] = {
		[FUNCPROF_WAITS_FILTERED]	= "filtered",
		[FUNCPROF_WAITS_LOST_MEMORY]	= "lost_memory",
		[FUNCPROF_WAITS_LOST_WAITERS]	= "lost_waiters",
		[FUNCPROF_WAITS_LOST_NESTED]	= "lost_nested",
	};
	u64 counts[FUNCPROF_LOCK_COUNTERS] = {}, duration_ns = 0;
	struct funcprof_usage usage = {};
	struct funcprof_locks *locks;
	bool unstable = false;
	size_t i;
	int cpu;

	guard(mutex)(&funcprof_locks_mutex);
	locks = funcprof_locks;
	if (locks) {
		duration_ns = (locks->stopped_ns ?: ktime_get_ns()) - locks->started_ns;
		unstable = funcprof_locks_running ? funcprof_clock_is_unstable(&locks->clock) :
						    locks->clock_unstable;
		usage.bytes = locks->names.bytes;
		for_each_possible_cpu(cpu) {
			struct funcprof_lock_cpu *part = per_cpu_ptr(locks->cpus, cpu);
			struct funcprof_lock_table *table = funcprof_lock_table(locks, cpu);

			if (table) {
				usage.bytes += sizeof(*table);
				funcprof_usage_add(&usage, &table->pool);
			}
			for (i = 0; i < FUNCPROF_LOCK_COUNTERS; i++)
				counts[i] += (unsigned long)local_read(&part->counters[i]);
		}
	}

	seq_printf(m, "state: %s\n",
		   !locks ? "off" : funcprof_locks_running ? "running" : "stopped");
	seq_printf(m, "clock: %s\n", locks ? locks->clock.name : "none");
	seq_printf(m, "duration_ns: %llu\n", duration_ns);
	seq_printf(m, "duration_filter_ns: %llu\n",
		   (locks ? &locks->settings : &funcprof_lock_settings)->filter_ns);
	seq_printf(m, "open: %lu\n", locks ? funcprof_waits_open(locks) : 0);
	for (i = 0; i < FUNCPROF_LOCK_COUNTERS; i++)
		seq_printf(m, "%s: %llu\n", names[i], counts[i]);
	seq_printf(m, "memory_kb: %zu\n", usage.bytes / 1024);
	funcprof_show_health(m, &usage, unstable);
	return 0;
}

static const struct funcprof_control controls[] = {
	{ "enable",		enable_show,		enable_store },
	{ "free",		NULL,			discard_store },
	{ "duration_filter",	filter_show,		filter_store },
	{ "max_memory_kb",	memory_show,		memory_store },
	{ "status",		locks_status_show,	NULL },
};

static int take_rows(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	guard(mutex)(&funcprof_locks_mutex);
	return funcprof_locks_snapshot(snapshot);
}

/* The columns depend on the groups, so the first row is those: the end of the header. */
static int take_waits(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	unsigned long *groups = funcprof_arena_alloc(&snapshot->symtab.arena, sizeof(*groups));

	guard(mutex)(&funcprof_locks_mutex);
	if (!groups || funcprof_locks_snapshot(snapshot))
		return -ENOMEM;

	*groups = (funcprof_locks ? &funcprof_locks->settings : &funcprof_lock_settings)->groups;
	memmove(snapshot->rows + 1, snapshot->rows, snapshot->nr_rows++ * sizeof(void *));
	snapshot->rows[0] = groups;
	return 0;
}

static void waits_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
		       const void *data)
{
	const struct funcprof_lock_row *row = data;
	const struct funcprof_summary *summary;
	u32 khz = snapshot->khz;
	unsigned int group;

	if (data == snapshot->rows[0]) {
		for_each_set_bit(group, (const unsigned long *)data, FUNCPROF_LOCK_GROUPS)
			seq_printf(m, " %s", funcprof_lock_group_columns[group]);
		seq_putc(m, '\n');
		return;
	}

	summary = &row->summary;
	seq_put_decimal_ull(m, "", row->id);
	funcprof_put_number(m, summary->moments.count);
	funcprof_put_number(m, row->failed);
	funcprof_put_ticks(m, summary->moments.sum, khz);
	funcprof_put_ticks(m, summary->min, khz);
	funcprof_put_number(m, funcprof_mean_ns(&summary->moments, khz));
	funcprof_put_ticks(m, summary->max, khz);
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 50), khz);
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 90), khz);
	funcprof_put_ticks(m, funcprof_summary_percentile(summary, 99), khz);
	seq_putc(m, ' ');
	seq_puts(m, row->name);
	seq_putc(m, '\n');
}

static void bars_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
		      const void *data)
{
	const struct funcprof_lock_row *row = data;
	struct funcprof_bar bar = {};

	while (funcprof_summary_next_bar(&row->summary, snapshot->khz, &bar))
		seq_printf(m, "%u %llu %llu %llu\n", row->id, bar.low_ns, bar.high_ns, bar.count);
}

static const struct funcprof_view waits_view = {
	.take	= take_waits,
	.header	= "id count failed total_ns min_ns avg_ns max_ns p50_ns p90_ns p99_ns type",
	.show	= waits_show,
};

static const struct funcprof_view bars_view = {
	.take	= take_rows,
	.header	= "id low_ns high_ns count\n",
	.show	= bars_show,
};

static int __init funcprof_locks_init(void)
{
	struct dentry *dir;
	unsigned int i;

	if (!funcprof_dir)
		return 0;
	dir = tracefs_create_dir("locks", funcprof_dir);
	if (!dir)
		return -ENOMEM;

	funcprof_lock_stack_init();
	for (i = 0; i < ARRAY_SIZE(controls); i++)
		funcprof_create_control(dir, &controls[i]);
	for (i = 0; i < ARRAY_SIZE(choices); i++)
		funcprof_create_control(dir, &choices[i].control);
	for (i = 0; i < ARRAY_SIZE(lists); i++)
		funcprof_create_control(dir, &lists[i].control);
	funcprof_create_view("waits", dir, &waits_view);
	funcprof_create_view("histograms", dir, &bars_view);
	return 0;
}
device_initcall(funcprof_locks_init);
