// SPDX-License-Identifier: GPL-2.0
/* Choosing the running kernel's functions by their source files. */
#include <stdlib.h>
#include <string.h>

#include "capture/profiler.h"
#include "capture/sources.h"
#include "capture/tracefs.h"

/* available_filter_functions, with an address at the start of each line. */
#define ADDRESSES "available_filter_functions_addrs"

struct profile *funcprof_running_kernel(void)
{
	struct profile *running = funcprof_profile_new("the running kernel");

	/* For the stock profiler, this asks the kernel what funcprof/status would say. */
	running->stock = true;
	funcprof_describe_machine(running, NULL);
	running->stock = false;
	funcprof_note_modules(&running->build_ids);
	return running;
}

/* Adds a row to @running for each of @available, and notes its index there in @twins. */
static int add_functions(struct profile *running, const struct profile *available, size_t *twins)
{
	char *text, *rest;
	size_t index = 0;

	if (!funcprof_tracefs_has(ADDRESSES))
		return funcprof_error("this kernel lacks %s; choose functions by name", ADDRESSES);
	text = funcprof_tracefs_read(ADDRESSES);
	if (!text)
		return -1;
	for (rest = text; rest && index < available->nr_symbols; index++) {
		const struct function *listed = available->symbols[index];
		char *name, *line = strsep(&rest, "\n");
		u64 address = strtoull(line, &name, 16);
		struct function *function;

		if (!listed->has_row)
			continue;
		name += strspn(name, " ");
		if (strcmp(strsep(&name, " "), listed->name))
			break;
		function = funcprof_intern(running, listed->name, listed->module, address);
		funcprof_add_row(running, function);
		twins[index] = function->index;
	}
	free(text);
	if (index < available->nr_symbols)
		return funcprof_error("a module came or went while %s was read; try again",
				      ADDRESSES);
	return 0;
}

static int mark(const struct profile *available, const struct debug_options *options,
		const struct strings *patterns, bool *marks)
{
	size_t *twins = funcprof_calloc(available->nr_symbols, sizeof(*twins));
	bool *matched = funcprof_calloc(available->nr_symbols, sizeof(*matched));
	struct profile *running = funcprof_running_kernel();
	struct debug *debug = funcprof_debug_open(options, running, TARGET_RUNNING);
	int result = debug ? add_functions(running, available, twins) : -1;

	for (size_t i = 0; i < patterns->count && !result; i++)
		if (funcprof_is_source_pattern(patterns->items[i]))
			result = funcprof_mark_source_pattern(debug, patterns->items[i], matched);
	for (size_t i = 0; i < available->nr_symbols && !result; i++)
		marks[i] |= available->symbols[i]->has_row && matched[twins[i]];
	funcprof_debug_close(debug);
	funcprof_profile_free(running);
	free(matched);
	free(twins);
	return result;
}

int funcprof_mark_sources(const struct profile *available, const struct debug_options *options,
			  const struct strings *patterns, bool *marks)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (funcprof_is_source_pattern(patterns->items[i]))
			return mark(available, options, patterns, marks);
	return 0;
}
