// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/errors/: each system call that failed, by its errno and the chain that returned it.
 */
#include <linux/compat.h>
#include <linux/errname.h>

#include <asm/syscall.h>
#include <trace/events/sched.h>
#include <trace/events/syscalls.h>

#include "collectors/errors/errors.h"
#include "hook/watch.h"

DEFINE_PER_CPU(struct funcprof_store *, funcprof_error_store);

/* The padding is zero, and an item ends with the last call. */
struct error_key {
	u8		length;
	bool		compat;
	u16		error;
	int		syscall;
	unsigned long	calls[FUNCPROF_CHAIN_CALLS];
};

struct error_item {
	struct funcprof_item	item;
	struct funcprof_stats	times;
	struct error_key	key;
};

static bool add_failure(struct funcprof_store *store, int syscall, unsigned int error)
{
	const struct funcprof_error_chain *chain;
	struct error_key key = { .compat = in_compat_syscall(), .error = error,
				 .syscall = syscall };
	struct error_item *item;
	u64 ticks = 0;
	bool added;

	chain = funcprof_final_chain(to_errors(store->collection), error);
	if (chain) {
		key.length = chain->length;
		memcpy(key.calls, chain->calls, key.length * sizeof(long));
		ticks = chain->total;
	}
	item = funcprof_item_get(to_keyed_store(store), offsetof(struct error_item, key), &key,
				 offsetof(struct error_key, calls) + key.length * sizeof(long));
	if (!item)
		return false;
	raw_write_seqcount_begin(&item->item.seq);
	added = funcprof_stats_add(&item->times, &store->cursor, ticks);
	raw_write_seqcount_end(&item->item.seq);
	return added;
}

/* These ask for the call to be made again. The task may never see them. */
static bool is_restart(unsigned int error)
{
	return error == ERESTARTSYS || error == ERESTARTNOINTR || error == ERESTARTNOHAND ||
	       error == ERESTART_RESTARTBLOCK;
}

static void on_syscall_exit(void *unused, struct pt_regs *regs, long result)
{
	unsigned int error = -syscall_get_error(current, regs);
	int syscall = syscall_get_nr(current, regs);
	struct funcprof_store *store;
	struct funcprof_cpu *cpu;

	guard(funcprof_irqsave)();
	store = raw_cpu_read(funcprof_error_store);
	if (!store)
		return;
	cpu = raw_cpu_ptr(&funcprof_cpu);

	/* After sigreturn there is no number, and the result is an older call's. */
	if (error && syscall >= 0 && !is_restart(error)) {
		if (!cpu->dest.table || !cpu->watchers ||
		    !funcprof_in_scope(cpu, &current->funcprof))
			funcprof_count(store->collection, FUNCPROF_ERRORS_UNWATCHED);
		else if (!add_failure(store, syscall, error))
			funcprof_count(store->collection, FUNCPROF_ERRORS_LOST_MEMORY);
		funcprof_store_refill(store);
	}
	funcprof_forget_chains(to_errors(store->collection), current);
}

static void on_task_free(void *unused, struct task_struct *task)
{
	struct funcprof_store *store;

	guard(funcprof_irqsave)();
	store = raw_cpu_read(funcprof_error_store);
	if (store)
		funcprof_forget_chains(to_errors(store->collection), task);
}

static int errors_prepare(struct funcprof_collection *collection)
{
	return funcprof_slots_create(&to_errors(collection)->tasks,
				     sizeof(struct funcprof_failures));
}

static int errors_hook(struct funcprof_collection *collection)
{
	int err = register_trace_sched_process_free(on_task_free, NULL);

	if (err)
		return err;
	err = register_trace_sys_exit(on_syscall_exit, NULL);
	if (err)
		unregister_trace_sched_process_free(on_task_free, NULL);
	else
		funcprof_watch(FUNCPROF_WATCH_ERRORS, true);
	return err;
}

static void errors_release(struct funcprof_collection *collection)
{
	funcprof_slots_destroy(&to_errors(collection)->tasks);
}

static void errors_unhook(struct funcprof_collection *collection)
{
	funcprof_watch(FUNCPROF_WATCH_ERRORS, false);
	unregister_trace_sys_exit(on_syscall_exit, NULL);
	unregister_trace_sched_process_free(on_task_free, NULL);
	errors_release(collection);
}

/* As in events/syscalls/: the name of its function, after the prefix. */
static int put_syscall(struct funcprof_namer *namer, const struct error_key *key)
{
	const struct funcprof_place *place;
	const char *name = NULL;

	if (!key->compat && key->syscall < NR_syscalls) {
		place = funcprof_symtab_lookup(&namer->symtab,
					       (unsigned long)sys_call_table[key->syscall]);
		if (!place)
			return -ENOMEM;
		name = strstr(place->symbol->name, "_sys_");
	}
	if (name)
		seq_buf_printf(&namer->out, " %s", name + strlen("_sys_"));
	else
		seq_buf_printf(&namer->out, " %s_%d", key->compat ? "compat" : "syscall",
			       key->syscall);
	return 0;
}

static int put_chain(struct funcprof_namer *namer, const struct error_key *key)
{
	unsigned int i;

	if (!key->length)
		seq_buf_puts(&namer->out, " -");
	for (i = 0; i < key->length; i++) {
		const struct funcprof_place *place = funcprof_symtab_lookup(&namer->symtab,
									    key->calls[i]);

		if (!place)
			return -ENOMEM;
		seq_buf_printf(&namer->out, "%c%s", i ? ';' : ' ', place->symbol->name);
		if (strcmp(place->symbol->module, "vmlinux"))
			seq_buf_printf(&namer->out, "[%s]", place->symbol->module);
	}
	return 0;
}

static int name_key(struct funcprof_namer *namer, const void *data)
{
	const struct error_key *key = data;

	if (funcprof_name_function(namer, key->length ? key->calls[0] : 0))
		return -ENOMEM;
	if (errname(key->error))
		seq_buf_printf(&namer->out, " %s", errname(key->error));
	else
		seq_buf_printf(&namer->out, " errno%u", key->error);
	return put_syscall(namer, key) ?: put_chain(namer, key);
}

static const struct funcprof_column columns[] = {
	{ "id",		FUNCPROF_COLUMN_ID },
	{ "count",	FUNCPROF_COLUMN_COUNT },
	{ "",		FUNCPROF_COLUMN_DURATIONS, offsetof(struct error_item, times) },
	{ "origin module offset errno syscall chain", FUNCPROF_COLUMN_KEY },
	{}
};

static const struct funcprof_layout layout = {
	.file		= "origins",
	.columns	= columns,
	.key_offset	= offsetof(struct error_item, key),
	.name		= name_key,
};

static struct funcprof_collector error_collector = {
	FUNCPROF_COLLECTOR(error_collector, errors),
	.steps = {
		.prepare	= errors_prepare,
		.hook		= errors_hook,
		.unhook		= errors_unhook,
		.release	= errors_release,
	},
	.collection_size = sizeof(struct funcprof_errors),
	.store_size	= sizeof(struct funcprof_keyed_store),
	.reserve	= SZ_32K,
	.live		= &funcprof_error_store,
	.counters = {
		[FUNCPROF_ERRORS_UNWATCHED]	= "unwatched",
		[FUNCPROF_ERRORS_LOST_MEMORY]	= "lost_memory",
		[FUNCPROF_ERRORS_LOST_TASKS]	= "lost_tasks",
		[FUNCPROF_ERRORS_LOST_CHAINS]	= "lost_chains",
	},
	.layout		= &layout,
	.max_memory_kb	= 4096,
};

static int __init errors_init(void)
{
	return funcprof_register(&error_collector);
}
device_initcall(errors_init);
