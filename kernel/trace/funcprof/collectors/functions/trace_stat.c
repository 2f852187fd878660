// SPDX-License-Identifier: GPL-2.0
/*
 * The stock profiler's files: function_profile_enabled and trace_stat/function<N>.
 */
#include <linux/module.h>

#include <asm/sections.h>

#include "../../../trace.h"
#include "../../../trace_stat.h"
#include "collectors/functions/snapshot.h"
#include "compat/linux.h"
#include "core/format.h"

static const char stat_header[] =
#ifdef CONFIG_FUNCPROF_TIME
	"  Function                               Hit    Time            Avg             s^2\n"
	"  --------                               ---    ----            ---             ---\n";
#else
	"  Function                               Hit\n"
	"  --------                               ---\n";
#endif

/* Where the function is, in place of its name. The indent is the stock profiler's. */
static int format_offset(char *text, size_t size, const struct funcprof_symbol *symbol)
{
	if (strcmp(symbol->module, "vmlinux"))
		return scnprintf(text, size, "  %s+%#lx", symbol->module, symbol->offset);
	return scnprintf(text, size, "  _text+%#lx",
			 symbol->offset + (unsigned long)_stext - (unsigned long)_text);
}

static void stat_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
		      const void *data)
{
	const struct funcprof_row *row = data;
	const struct funcprof_moments *times = NULL;
	unsigned long threshold = READ_ONCE(tracing_thresh);
	char place[MODULE_NAME_LEN + sizeof("  +0x") + 2 * sizeof(long)], *buffer;
	unsigned int length = row->symbol->length;
	const char *name = row->symbol->name;

	if (IS_ENABLED(CONFIG_FUNCPROF_TIME))
		times = &row->shown;
	if (times && threshold && funcprof_mean_ns(times, snapshot->khz) < threshold)
		return;

	if (funcprof_shows_text_offsets()) {
		length = format_offset(place, sizeof(place), row->symbol);
		name = place;
	}
	if (seq_get_buf(m, &buffer) < length + FUNCPROF_STAT_ROOM)
		seq_commit(m, -1);
	else
		seq_commit(m, funcprof_format_stat(buffer, name, length, row->hits, times,
						   snapshot->khz));
}

/* Unlike funcprof/enable, it takes any number, as the stock profiler does. */
static int enabled_store(const struct funcprof_control *control, const char *text)
{
	unsigned long enable;
	int err = kstrtoul(text, 10, &enable);

	if (err)
		return funcprof_refuse(control, text, err,
				       "Not a number; write 1 to start or 0 to stop");
	return funcprof_enable(control, text, enable);
}

int __init funcprof_stock_files_create(void)
{
	static const struct funcprof_control enabled[] __initconst = {
		{ "function_profile_enabled", funcprof_enable_show, enabled_store,
		  .any_time = true },
		{}
	};
	struct dentry *dir = tracing_stat_dir();
	int cpu;

	for_each_possible_cpu(cpu) {
		char name[sizeof("function") + 10];
		const struct funcprof_view views[] = {
			{ name, funcprof_snapshot_stat, stat_header, stat_show,
			  TRACE_MODE_WRITE, cpu },
			{}
		};

		snprintf(name, sizeof(name), "function%u", cpu);
		if (!dir || funcprof_add_views(&funcprof_profiler, dir, views))
			return -ENOMEM;
	}
	return funcprof_add_controls(&funcprof_profiler, NULL, enabled);
}

#ifdef CONFIG_FUNCTION_GRAPH_TRACER
/*
 * This is how Linux tells the stock profiler of options/graph-time. It does not say in which
 * instance, so hook/options.c is told instead.
 */
void ftrace_graph_graph_time_control(bool enable)
{
}
#endif
