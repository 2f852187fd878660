// SPDX-License-Identifier: GPL-2.0
/*
 * The stock profiler's files: function_profile_enabled and trace_stat/function<N>.
 */
#include "../../../trace.h"
#include "../../../trace_stat.h"
#include "collectors/functions/control.h"
#include "core/files.h"
#include "core/format.h"
#include "hook/scope.h"
#include "lib/memory.h"

struct stat_view {
	struct funcprof_view	view;
	int			cpu;
};

static const char stat_header[] =
#ifdef CONFIG_FUNCPROF_TIME
	"  Function                               Hit    Time            Avg             s^2\n"
	"  --------                               ---    ----            ---             ---\n";
#else
	"  Function                               Hit\n"
	"  --------                               ---\n";
#endif

static int stat_take(struct funcprof_snapshot *snapshot, const struct funcprof_view *view)
{
	return funcprof_snapshot_stat(snapshot, container_of(view, struct stat_view, view)->cpu);
}

static void stat_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
		      const void *data)
{
	const struct funcprof_row *row = data;
	const struct funcprof_moments *times = NULL;
	unsigned long threshold = READ_ONCE(tracing_thresh);
	const struct funcprof_symbol *symbol = row->symbol;
	char *buffer;

	if (IS_ENABLED(CONFIG_FUNCPROF_TIME))
		times = &row->shown;
	if (times && threshold && funcprof_mean_ns(times, snapshot->khz) < threshold)
		return;

	if (seq_get_buf(m, &buffer) < symbol->length + FUNCPROF_STAT_ROOM)
		seq_commit(m, -1);
	else
		seq_commit(m, funcprof_format_stat(buffer, symbol->name, symbol->length, row->hits,
						   times, snapshot->khz));
}

static int enabled_show(struct seq_file *m, const struct funcprof_control *control)
{
	guard(mutex)(&funcprof_mutex);
	seq_printf(m, "%d\n", funcprof_running);
	return 0;
}

static int enabled_store(const struct funcprof_control *control, const char *text)
{
	unsigned long enable;
	size_t position;
	int err;

	err = kstrtoul(text, 10, &enable);
	if (err)
		return funcprof_refuse(control, text, err,
				       "Not a number; write 1 to start or 0 to stop");

	guard(mutex)(&funcprof_mutex);
	if (!enable) {
		funcprof_stop();
		return 0;
	}
	if (funcprof_scope.subtree && funcprof_settings.mode == FUNCPROF_MODE_COUNT)
		return funcprof_refuse(control, text, -EINVAL,
				       "Count mode cannot follow a subtree; clear funcprof/subtree or change funcprof/mode");

	/* A module with roots in it may have been loaded again, elsewhere. */
	if (!funcprof_running)
		err = funcprof_scope_set_subtree(funcprof_scope_get_subtree(), &position);
	if (err == -EINVAL)
		return funcprof_refuse(control, text, err,
				       "A root in funcprof/subtree is gone; load its module, or change that file");

	err = err ?: funcprof_start();
	if (err == -ENOENT && funcprof_scope.instance)
		return funcprof_refuse(control, text, -EINVAL,
				       "The instance in funcprof/instance is gone; make it again, or change that file");
	if (err == -ENOMEM)
		return funcprof_refuse(control, text, err,
				       "Out of memory; free some, or lower funcprof/max_memory_kb");
	if (err)
		return funcprof_refuse(control, text, err,
				       "ftrace would not take the profiler's hook; see the kernel log");
	return 0;
}

static const struct funcprof_control enabled_control = {
	.name	= "function_profile_enabled",
	.show	= enabled_show,
	.store	= enabled_store,
};

void __init funcprof_stat_create(void)
{
	/* The files are for good, and so are their views. */
	static struct stat_view *views __used;
	struct dentry *dir = tracing_stat_dir();
	int cpu;

	views = funcprof_alloc(nr_cpu_ids * sizeof(*views));
	if (!dir || !views)
		return;

	for_each_possible_cpu(cpu) {
		char name[sizeof("function") + 10];

		views[cpu] = (struct stat_view){
			.view = { stat_take, stat_header, stat_show, TRACE_MODE_WRITE },
			.cpu = cpu,
		};
		snprintf(name, sizeof(name), "function%u", cpu);
		funcprof_create_view(name, dir, &views[cpu].view);
	}
	funcprof_create_control(NULL, &enabled_control);
}
