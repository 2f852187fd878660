// SPDX-License-Identifier: GPL-2.0
/*
 * The files in funcprof/locks/ that choose which waits count, and what tells rows apart.
 */
#include "collectors/locks/locks.h"
#include "lib/memory.h"

struct funcprof_lock_settings funcprof_lock_settings = {
	.groups	= BIT(FUNCPROF_BY_CALLER),
	.types	= FUNCPROF_ALL_LOCK_TYPES,
};

struct funcprof_task_settings funcprof_lock_tasks;
char *funcprof_lock_names;

/* A setting that has a bit for each of its control's names. */
static int choice_show(struct seq_file *m, const struct funcprof_control *control)
{
	unsigned int bits = *(unsigned int *)control->value, i;

	for (i = 0; control->names[i]; i++) {
		if (bits & BIT(i))
			seq_printf(m, "%s%c", control->names[i], bits >> i > 1 ? ' ' : '\n');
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

/* An empty line gives @usual. */
static int choice_store(const struct funcprof_control *control, const char *text,
			unsigned int usual)
{
	const char *word = text;
	unsigned int bits = 0;

	while (*(word += strspn(word, FUNCPROF_SEPARATORS))) {
		size_t length = strcspn(word, FUNCPROF_SEPARATORS);
		unsigned int matched = match_word(control->names, word, length);

		if (!matched)
			return __funcprof_refuse(control, text, word - text, -EINVAL,
						 &control->remedy);
		bits |= matched;
		word += length;
	}
	*(unsigned int *)control->value = bits ?: usual;
	return 0;
}

static int groups_store(const struct funcprof_control *control, const char *text)
{
	return choice_store(control, text, BIT(FUNCPROF_BY_CALLER));
}

static int types_store(const struct funcprof_control *control, const char *text)
{
	return choice_store(control, text, FUNCPROF_ALL_LOCK_TYPES);
}

/* The list is checked now, and looked up again at each start. */
static int names_store(const struct funcprof_control *control, const char *text)
{
	struct funcprof_lock_scope *trial __free(kvfree) = funcprof_alloc(sizeof(*trial));
	size_t position;
	int err;

	if (!trial)
		return -ENOMEM;
	err = funcprof_parse_words(text, funcprof_lock_scope_add, trial, &position);
	if (err == -EINVAL)
		return __funcprof_refuse(control, text, position, err, &control->remedy);
	return err ?: funcprof_text_store(control, text);
}

const struct funcprof_control funcprof_lock_controls[] = {
	{
		FUNCPROF_DURATION("duration_filter", &funcprof_lock_settings.filter_ns),
	}, {
		"group_by", choice_show, groups_store, &funcprof_lock_settings.groups,
		.names = funcprof_lock_group_names,
		.remedy =
		"No such key; choose from caller, lock, task, cgroup, owner, stack and owner_stack",
	}, {
		"types", choice_show, types_store, &funcprof_lock_settings.types,
		.names = funcprof_lock_type_names,
		.remedy =
		"No such type; choose from spinlock, mutex, rtmutex, semaphore, and rwlock, rwsem, percpu or rt with an optional -read or -write",
	}, {
		"lock_names", funcprof_text_show, names_store, &funcprof_lock_names,
		.remedy = "No such lock; write up to " __stringify(FUNCPROF_LOCK_MAX_NAMES)
			  " names from the lock column (a symbol needs CONFIG_KALLSYMS_ALL)",
	},
	{ FUNCPROF_PIDS(&funcprof_lock_tasks.pids) },
	{ FUNCPROF_CGROUP(&funcprof_lock_tasks.cgroup) },
	{}
};
