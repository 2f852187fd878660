// SPDX-License-Identifier: GPL-2.0
/*
 * The columns of funcprof/locks/waits, and the names of what is in a key.
 */
#include <linux/cgroup.h>
#include <linux/kallsyms.h>
#include <linux/once.h>
#include <linux/random.h>
#include <linux/siphash.h>

#include "collectors/locks/locks.h"

const char * const funcprof_lock_type_names[FUNCPROF_LOCK_TYPES + 1] = {
	[FUNCPROF_SPINLOCK]	= "spinlock",
	[FUNCPROF_RWLOCK_READ]	= "rwlock-read",
	[FUNCPROF_RWLOCK_WRITE]	= "rwlock-write",
	[FUNCPROF_MUTEX]	= "mutex",
	[FUNCPROF_RWSEM_READ]	= "rwsem-read",
	[FUNCPROF_RWSEM_WRITE]	= "rwsem-write",
	[FUNCPROF_RTMUTEX]	= "rtmutex",
	[FUNCPROF_SEMAPHORE]	= "semaphore",
	[FUNCPROF_PERCPU_READ]	= "percpu-read",
	[FUNCPROF_PERCPU_WRITE]	= "percpu-write",
	[FUNCPROF_RT_READ]	= "rt-read",
	[FUNCPROF_RT_WRITE]	= "rt-write",
};

const char * const funcprof_lock_group_names[FUNCPROF_LOCK_GROUPS + 1] = {
	[FUNCPROF_BY_CALLER]		= "caller",
	[FUNCPROF_BY_LOCK]		= "lock",
	[FUNCPROF_BY_TASK]		= "task",
	[FUNCPROF_BY_CGROUP]		= "cgroup",
	[FUNCPROF_BY_OWNER]		= "owner",
	[FUNCPROF_BY_STACK]		= "stack",
	[FUNCPROF_BY_OWNER_STACK]	= "owner_stack",
};

static const char * const group_columns[FUNCPROF_LOCK_GROUPS] = {
	[FUNCPROF_BY_CALLER]		= "caller module offset",
	[FUNCPROF_BY_LOCK]		= "lock lock_id",
	[FUNCPROF_BY_TASK]		= "pid task",
	[FUNCPROF_BY_CGROUP]		= "cgroup",
	[FUNCPROF_BY_OWNER]		= "owner_pid owner",
	[FUNCPROF_BY_STACK]		= "stack",
	[FUNCPROF_BY_OWNER_STACK]	= "owner_stack",
};

static siphash_aligned_key_t alias_key;

/* Before the first alias. That is later than boot, when there is little entropy. */
void funcprof_lock_alias_init(void)
{
	get_random_sleepable_once(&alias_key, sizeof(alias_key));
}

/* 48 bits that stand for @lock until the next boot, and do not give its address away. */
u64 funcprof_lock_alias(unsigned long lock)
{
	return siphash_1u64(lock, &alias_key) >> 16 | 1;
}

static void put_task(struct funcprof_namer *namer, const struct funcprof_lock_task *task)
{
	seq_buf_printf(&namer->out, " %d", task->pid);
	funcprof_name_text(namer, task->pid || *task->comm ? task->comm : "[unknown]");
}

static void put_cgroup(struct funcprof_namer *namer, u64 id)
{
	*namer->scratch = '\0';
	if (id) {
		snprintf(namer->scratch, PATH_MAX, "#%llu", id);
		cgroup_path_from_kernfs_id(id, namer->scratch, PATH_MAX);
	}
	funcprof_name_text(namer, namer->scratch);
}

static void put_lock(struct funcprof_namer *namer, unsigned long lock)
{
	u64 alias = funcprof_lock_alias(lock);
	unsigned long offset;

	/* Without all symbols, the nearest one to a module's data is a function. */
	if (!IS_ENABLED(CONFIG_KALLSYMS_ALL) ||
	    !kallsyms_lookup(lock, NULL, &offset, NULL, namer->scratch))
		seq_buf_printf(&namer->out, " " FUNCPROF_ALIAS_PREFIX "%012llx", alias);
	else if (offset)
		seq_buf_printf(&namer->out, " %s+%#lx", namer->scratch, offset);
	else
		seq_buf_printf(&namer->out, " %s", namer->scratch);
	seq_buf_printf(&namer->out, " " FUNCPROF_ALIAS_PREFIX "%012llx", alias);
}

static int name_key(struct funcprof_namer *namer, const void *data)
{
	const struct funcprof_locks *locks = to_locks(namer->collection);
	const struct funcprof_lock_key *key = data;
	int err = 0;

	seq_buf_printf(&namer->out, " %s", funcprof_lock_type_names[key->type]);
	if (funcprof_locks_by(locks, FUNCPROF_BY_CALLER))
		err = funcprof_name_function(namer, key->nr_frames ? key->frames[0] - 1 : 0);
	if (funcprof_locks_by(locks, FUNCPROF_BY_LOCK))
		put_lock(namer, key->lock);
	if (funcprof_locks_by(locks, FUNCPROF_BY_TASK))
		put_task(namer, &key->task);
	if (funcprof_locks_by(locks, FUNCPROF_BY_CGROUP))
		put_cgroup(namer, key->cgroup);
	if (funcprof_locks_by(locks, FUNCPROF_BY_OWNER))
		put_task(namer, &key->owner);
	if (funcprof_locks_by(locks, FUNCPROF_BY_STACK) && !err)
		err = funcprof_name_stack(namer, key->frames, key->nr_frames);
	if (funcprof_locks_by(locks, FUNCPROF_BY_OWNER_STACK) && !err)
		err = funcprof_name_stack(namer, key->frames + key->nr_frames,
					  key->nr_owner_frames);
	return err;
}

static void name_columns(struct seq_buf *out)
{
	unsigned long groups = funcprof_shown_lock_settings()->groups;
	unsigned int group;

	seq_buf_puts(out, " type");
	for_each_set_bit(group, &groups, FUNCPROF_LOCK_GROUPS)
		seq_buf_printf(out, " %s", group_columns[group]);
}

static const struct funcprof_column columns[] = {
	{ "id",		FUNCPROF_COLUMN_ID },
	{ "count",	FUNCPROF_COLUMN_COUNT },
	{ "failed",	FUNCPROF_COLUMN_SUM,	   offsetof(struct funcprof_lock_item, failed) },
	{ "",		FUNCPROF_COLUMN_DURATIONS, offsetof(struct funcprof_lock_item, stats) },
	{ "",		FUNCPROF_COLUMN_KEY },
	{}
};

const struct funcprof_layout funcprof_lock_layout = {
	.file		= "waits",
	.columns	= columns,
	.key_offset	= offsetof(struct funcprof_lock_item, key),
	.name		= name_key,
	.name_columns	= name_columns,
};
