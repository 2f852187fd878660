// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/by_arg/: a function's calls, split by one of its arguments or by its result.
 */
#include <linux/kallsyms.h>

#include "core/files.h"
#include "core/items.h"
#include "hook/watch.h"
#include "lib/memory.h"
#include "lib/value.h"

#define MAX_SPLITS	16
/* In place of an argument's number. */
#define RESULT		0

enum { LOST_MEMORY };

/* What FUNCTION:N[:exact][:int] asks for. @ip is 0 once its module is gone. */
struct split {
	unsigned long	ip;
	u8		argument;
	bool		exact;
	bool		is_int;
};

struct splits {
	unsigned int	count;
	struct split	items[MAX_SPLITS];
};

struct by_arg {
	struct funcprof_collection	base;
	struct splits			splits;
};

#define to_by_arg(collection)	container_of(collection, struct by_arg, base)

enum value_kind { NUMBERS, ADDRESSES };

/* The numbers from @low to @high. The padding is zero. */
struct value_key {
	unsigned long	ip;
	u32		argument;
	u32		kind;
	long		low;
	long		high;
};

struct value_item {
	struct funcprof_item	item;
	struct funcprof_stats	times;
	struct value_key	key;
};

static DEFINE_PER_CPU(struct funcprof_store *, live);
static char *functions;

/* Sends the functions down the shared path. */
static struct ftrace_ops detour = { .func = ftrace_stub };

void funcprof_values_entry(struct funcprof_call *call, unsigned long ip, struct ftrace_regs *fregs)
{
	struct funcprof_store *store = raw_cpu_read(live);
	const struct splits *splits = store ? &to_by_arg(store->collection)->splits : NULL;
	unsigned int i;

	for (i = 0; splits && i < splits->count; i++) {
		const struct split *split = &splits->items[i];

		if (READ_ONCE(split->ip) != ip || split->argument == RESULT)
			continue;
		call->argument = funcprof_argument(fregs, split->argument - 1);
		call->kind = FUNCPROF_CALL_ARGUMENT(split->argument);
	}
}

static struct value_key key_for(const struct split *split, unsigned long ip, unsigned long value)
{
	struct value_key key = { .ip = ip, .argument = split->argument };
	long number = split->is_int || funcprof_errno_in(value) ? (int)value : (long)value;
	unsigned long size = abs(number);

	/* A small negative int may fill the register too, but no kernel memory is that high. */
	if (funcprof_is_address(value) && !(split->is_int && value >= -(unsigned long)SZ_4M)) {
		key.kind = ADDRESSES;
	} else if (split->exact || !number || funcprof_errno_in(number)) {
		key.low = number;
		key.high = number;
	} else {
		size = rounddown_pow_of_two(size);
		key.low = number > 0 ? size : 1 - 2 * size;
		key.high = number > 0 ? 2 * size - 1 : -size;
	}
	return key;
}

static void add_call(struct funcprof_store *store, const struct value_key *key, u64 ticks)
{
	struct value_item *item;
	bool added = false;

	item = funcprof_item_get(to_keyed_store(store), offsetof(struct value_item, key), key,
				 sizeof(*key));
	if (item) {
		raw_write_seqcount_begin(&item->item.seq);
		added = funcprof_stats_add(&item->times, &store->cursor, ticks);
		raw_write_seqcount_end(&item->item.seq);
	}
	if (!added)
		funcprof_count(store->collection, LOST_MEMORY);
	funcprof_store_refill(store);
}

void funcprof_values_return(struct funcprof_call *call, u64 total, unsigned long value)
{
	struct funcprof_store *store = raw_cpu_read(live);
	const struct splits *splits = store ? &to_by_arg(store->collection)->splits : NULL;
	unsigned long ip = READ_ONCE(call->frame.record->ip);
	struct value_key key;
	unsigned int i;

	for (i = 0; splits && i < splits->count; i++) {
		const struct split *split = &splits->items[i];

		/* A call that began before the start has no argument noted. */
		if (READ_ONCE(split->ip) != ip ||
		    (split->argument && call->kind != FUNCPROF_CALL_ARGUMENT(split->argument)))
			continue;
		key = key_for(split, ip, split->argument ? call->argument : value);
		add_call(store, &key, total);
	}
}

/* A call has room for one argument. */
static bool clashes(const struct splits *splits, const struct split *split)
{
	const struct split *other;

	for (other = splits->items; other < split; other++) {
		if (other->ip == split->ip && !other->argument == !split->argument)
			return true;
	}
	return false;
}

static int add_split(void *data, char *word)
{
	struct splits *splits = data;
	struct split *split = &splits->items[splits->count];
	unsigned long address = kallsyms_lookup_name(strsep(&word, ":"));
	const char *part = strsep(&word, ":");

	if (splits->count == MAX_SPLITS || !part)
		return -EINVAL;
	if (strcmp(part, "ret") && (kstrtou8(part, 10, &split->argument) || !split->argument ||
				    split->argument > FUNCPROF_ARGUMENTS))
		return -EINVAL;
	while ((part = strsep(&word, ":"))) {
		if (!strcmp(part, "exact"))
			split->exact = true;
		else if (!strcmp(part, "int"))
			split->is_int = true;
		else
			return -EINVAL;
	}

	split->ip = address ? ftrace_location(address) : 0;
	if (!split->ip)
		return -ENOENT;
	splits->count++;
	return clashes(splits, split) ? -EEXIST : 0;
}

/* The list is checked now, and looked up again at each start. */
static int functions_store(const struct funcprof_control *control, const char *text)
{
	struct splits trial = {};
	size_t at;
	int err = funcprof_parse_words(text, add_split, &trial, &at);

	if (err == -ENOENT)
		return funcprof_refuse_at(control, text, at, -EINVAL,
					  "No such function; see available_filter_functions");
	if (err == -EEXIST)
		return funcprof_refuse_at(control, text, at, -EINVAL,
					  "A function can be split by one argument, and once by its result");
	if (err == -EINVAL)
		return funcprof_refuse_at(control, text, at, err,
					  "Write up to 16 of FUNCTION:N, with N from 1 to 6 or ret, and then :exact or :int if need be");
	return err ?: funcprof_text_store(control, text);
}

static int by_arg_prepare(struct funcprof_collection *collection)
{
	size_t at;
	int err = funcprof_parse_words(functions, add_split, &to_by_arg(collection)->splits, &at);

	if (err && err != -ENOMEM)
		return funcprof_fail(collection, -EINVAL,
				     "A function in by_arg/functions is gone; write that file again");
	return err;
}

static int by_arg_hook(struct funcprof_collection *collection)
{
	const struct splits *splits = &to_by_arg(collection)->splits;
	unsigned int i;
	int err = 0;

	/* An empty filter would be every function. */
	if (!splits->count)
		return 0;
	for (i = 0; i < splits->count && !err; i++)
		err = ftrace_set_filter_ip(&detour, splits->items[i].ip, 0, !i);
	err = err ?: register_ftrace_function(&detour);
	if (err && err != -ENOMEM)
		return funcprof_fail(collection, err,
				     "ftrace would not hook those functions; see the kernel log");
	if (!err)
		funcprof_watch(FUNCPROF_WATCH_VALUES, true);
	return err;
}

static void by_arg_unhook(struct funcprof_collection *collection)
{
	funcprof_watch(FUNCPROF_WATCH_VALUES, false);
	if (to_by_arg(collection)->splits.count)
		unregister_ftrace_function(&detour);
}

/* Having this step makes a reset hook the functions anew, which may have moved. */
static void by_arg_record(struct funcprof_collection *collection, bool on)
{
}

static void by_arg_retire(const struct funcprof_going *going)
{
	struct splits *splits = &to_by_arg(going->collection)->splits;
	unsigned int i;

	for (i = 0; i < splits->count; i++) {
		if (funcprof_is_going(going, splits->items[i].ip))
			WRITE_ONCE(splits->items[i].ip, 0);
	}
}

static int name_key(struct funcprof_namer *namer, const void *data)
{
	const struct value_key *key = data;
	int err = funcprof_name_function(namer, key->ip);

	if (key->argument == RESULT)
		seq_buf_puts(&namer->out, " ret");
	else
		seq_buf_printf(&namer->out, " %u", key->argument);
	if (key->kind == ADDRESSES)
		seq_buf_puts(&namer->out, " address address");
	else
		seq_buf_printf(&namer->out, " %ld %ld", key->low, key->high);
	return err;
}

static int compare_keys(const void *left, const void *right)
{
	const struct value_key *a = left, *b = right;

	if (a->ip != b->ip)
		return a->ip < b->ip ? -1 : 1;
	if (a->argument != b->argument || a->kind != b->kind)
		return a->argument - b->argument ?: a->kind - b->kind;
	return (a->low > b->low) - (a->low < b->low);
}

static const struct funcprof_column columns[] = {
	{ "id",		FUNCPROF_COLUMN_ID },
	{ "function module offset argument low high", FUNCPROF_COLUMN_KEY },
	{ "hits",	FUNCPROF_COLUMN_COUNT },
	{ "",		FUNCPROF_COLUMN_DURATIONS, offsetof(struct value_item, times) },
	{}
};

static const struct funcprof_layout layout = {
	.file		= "values",
	.columns	= columns,
	.key_offset	= offsetof(struct value_item, key),
	.name		= name_key,
	.compare	= compare_keys,
};

static const struct funcprof_control controls[] = {
	{ "functions", funcprof_text_show, functions_store, &functions },
	{}
};

static struct funcprof_collector value_collector = {
	FUNCPROF_COLLECTOR(value_collector, by_arg),
	.steps = {
		.prepare	= by_arg_prepare,
		.hook		= by_arg_hook,
		.record		= by_arg_record,
		.retire		= by_arg_retire,
		.unhook		= by_arg_unhook,
	},
	.collection_size = sizeof(struct by_arg),
	.store_size	= sizeof(struct funcprof_keyed_store),
	.reserve	= SZ_64K,
	.live		= &live,
	.counters	= { [LOST_MEMORY] = "lost_memory" },
	.layout		= &layout,
	.controls	= controls,
	.max_memory_kb	= 4096,
};

static int __init by_arg_init(void)
{
	return funcprof_register(&value_collector);
}
device_initcall(by_arg_init);
