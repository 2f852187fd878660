// SPDX-License-Identifier: GPL-2.0
/*
 * Which waits count: those for certain locks, or by certain tasks.
 */
#include <linux/kallsyms.h>

#include "collectors/locks/locks.h"

/* Add to @data, a scope: an alias; a symbol, for every lock within it; or SYMBOL+OFFSET for one. */
int funcprof_lock_scope_add(void *data, char *word)
{
	struct funcprof_lock_scope *scope = data;
	struct funcprof_lock_range *range = &scope->locks[scope->nr_locks];
	size_t prefix = str_has_prefix(word, FUNCPROF_ALIAS_PREFIX);
	unsigned long offset;

	if (scope->nr_locks == ARRAY_SIZE(scope->locks))
		return -EINVAL;
	scope->nr_locks++;
	if (prefix)
		return kstrtou64(word + prefix, 16, &range->alias) || !range->alias ? -EINVAL : 0;

	range->start = kallsyms_lookup_name(strsep(&word, "+"));
	if (!range->start || !kallsyms_lookup_size_offset(range->start, &range->size, &offset))
		return -EINVAL;
	if (word) {
		if (kstrtoul(word, 0, &offset) || offset >= range->size)
			return -EINVAL;
		range->start += offset;
		range->size = 1;
	}
	return 0;
}

static bool has_lock(const struct funcprof_lock_scope *scope, unsigned long lock)
{
	const struct funcprof_lock_range *range;

	for (range = scope->locks; range < scope->locks + scope->nr_locks; range++) {
		if (range->alias ? range->alias == funcprof_lock_alias(lock) :
				   lock - range->start < READ_ONCE(range->size))
			return true;
	}
	return !scope->nr_locks;
}

/* For a wait that begins now. Any context, with preemption off. */
bool funcprof_lock_scope_has(const struct funcprof_lock_scope *scope, unsigned long lock)
{
	if (funcprof_task_scope_is_set(&scope->tasks) &&
	    !(in_task() && funcprof_task_scope_has(&scope->tasks, current)))
		return false;
	return has_lock(scope, lock);
}
