// SPDX-License-Identifier: GPL-2.0
/*
 * A record's key as the text of its columns. A record keeps its name, which so
 * outlives the modules and cgroups in it.
 */
#include <linux/cgroup.h>
#include <linux/kallsyms.h>
#include <linux/seq_buf.h>
#include <linux/sizes.h>
#include <linux/string_helpers.h>

#include "collectors/locks/locks.h"
#include "lib/memory.h"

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

const char * const funcprof_lock_group_columns[FUNCPROF_LOCK_GROUPS] = {
	[FUNCPROF_BY_CALLER]		= "caller module offset",
	[FUNCPROF_BY_LOCK]		= "lock lock_id",
	[FUNCPROF_BY_TASK]		= "pid task",
	[FUNCPROF_BY_CGROUP]		= "cgroup",
	[FUNCPROF_BY_OWNER]		= "owner_pid owner",
	[FUNCPROF_BY_STACK]		= "stack",
	[FUNCPROF_BY_OWNER_STACK]	= "owner_stack",
};

struct namer {
	struct funcprof_symtab	symtab;
	struct seq_buf		out;
	char			scratch[PATH_MAX];
	/* Holds two stacks of the longest symbols, and a path that is all escapes. */
	char			text[SZ_64K - 2 * PATH_MAX];
};

/* Other people's text, with whatever could split a row escaped. */
static void put_text(struct namer *namer, const char *text)
{
	char *room;
	size_t size;

	seq_buf_puts(&namer->out, *text ? " " : " -");
	size = seq_buf_get_buf(&namer->out, &room);
	seq_buf_commit(&namer->out, min_t(size_t, size,
					  string_escape_str(text, room, size, ESCAPE_OCTAL |
							    ESCAPE_NAP | ESCAPE_APPEND, " ;\\")));
}

static void put_task(struct namer *namer, const struct funcprof_lock_task *task)
{
	seq_buf_printf(&namer->out, " %d", task->pid);
	put_text(namer, task->pid || *task->comm ? task->comm : "[unknown]");
}

static void put_cgroup(struct namer *namer, u64 id)
{
	*namer->scratch = '\0';
	if (id) {
		snprintf(namer->scratch, PATH_MAX, "#%llu", id);
		cgroup_path_from_kernfs_id(id, namer->scratch, PATH_MAX);
	}
	put_text(namer, namer->scratch);
}

static void put_lock(struct namer *namer, unsigned long lock)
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

/* A call that does not return can be the last instruction of its function. */
static const struct funcprof_place *call_site(struct namer *namer, unsigned long return_address)
{
	return funcprof_symtab_lookup(&namer->symtab, return_address - 1);
}

static int put_caller(struct namer *namer, unsigned long return_address)
{
	const struct funcprof_place *place = call_site(namer, return_address);

	if (!place)
		return -ENOMEM;
	seq_buf_printf(&namer->out, " %s %s %lu", place->symbol->name, place->symbol->module,
		       place->symbol->offset);
	return 0;
}

static int put_stack(struct namer *namer, const unsigned long *frames, unsigned int count)
{
	unsigned int i;

	if (!count)
		seq_buf_puts(&namer->out, " -");
	for (i = 0; i < count; i++) {
		const struct funcprof_place *place = call_site(namer, frames[i]);

		if (!place)
			return -ENOMEM;
		seq_buf_printf(&namer->out, "%c%s", i ? ';' : ' ', place->symbol->name);
		if (funcprof_symbol_is_known(place->symbol))
			seq_buf_printf(&namer->out, "+%#lx", place->delta + 1);
		if (strcmp(place->symbol->module, "vmlinux"))
			seq_buf_printf(&namer->out, "[%s]", place->symbol->module);
	}
	return 0;
}

static int name_record(struct namer *namer, struct funcprof_locks *locks,
		       struct funcprof_lock_record *record)
{
	const struct funcprof_lock_key *key = &record->key;
	char *name;
	int err = 0;

	seq_buf_init(&namer->out, namer->text, sizeof(namer->text));
	seq_buf_puts(&namer->out, funcprof_lock_type_names[key->type]);
	if (funcprof_locks_by(locks, FUNCPROF_BY_CALLER))
		err = put_caller(namer, key->nr_frames ? record->frames[0] : 0);
	if (funcprof_locks_by(locks, FUNCPROF_BY_LOCK))
		put_lock(namer, key->lock);
	if (funcprof_locks_by(locks, FUNCPROF_BY_TASK))
		put_task(namer, &key->task);
	if (funcprof_locks_by(locks, FUNCPROF_BY_CGROUP))
		put_cgroup(namer, key->cgroup);
	if (funcprof_locks_by(locks, FUNCPROF_BY_OWNER))
		put_task(namer, &key->owner);
	if (funcprof_locks_by(locks, FUNCPROF_BY_STACK) && !err)
		err = put_stack(namer, record->frames, key->nr_frames);
	if (funcprof_locks_by(locks, FUNCPROF_BY_OWNER_STACK) && !err)
		err = put_stack(namer, record->frames + key->nr_frames, key->nr_owner_frames);

	name = err ? NULL : funcprof_arena_alloc(&locks->names, seq_buf_used(&namer->out) + 1);
	if (!name)
		return -ENOMEM;
	record->name = memcpy(name, namer->text, seq_buf_used(&namer->out));
	return 0;
}

static int name_records(struct namer *namer, struct funcprof_locks *locks)
{
	struct funcprof_lock_record *record;
	int cpu;

	for_each_possible_cpu(cpu) {
		for (record = funcprof_lock_records(locks, cpu); record; record = record->older) {
			if (!record->name && name_record(namer, locks, record))
				return -ENOMEM;
			cond_resched();
		}
	}
	return 0;
}

/* Name the records that have no name yet. */
int funcprof_locks_name(struct funcprof_locks *locks)
{
	struct namer *namer __free(kvfree) = funcprof_alloc(sizeof(*namer));
	int err;

	lockdep_assert_held(&funcprof_locks_mutex);
	if (!namer || funcprof_symtab_init(&namer->symtab, atomic_read(&locks->last_id), NULL))
		return -ENOMEM;
	err = name_records(namer, locks);
	funcprof_symtab_free(&namer->symtab);
	return err;
}
