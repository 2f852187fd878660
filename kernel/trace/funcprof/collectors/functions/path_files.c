// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/paths and funcprof/folded.
 */
#include "collectors/functions/snapshot.h"
#include "core/format.h"

#define TIME_COLUMNS	"total_ns self_ns sleep_ns irq_ns runq_ns"

static void paths_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
		       const void *data)
{
	const struct funcprof_path *path = data;

	seq_put_decimal_ull(m, "", path->id);
	funcprof_put_number(m, path->parent ? path->parent->id : 0);
	seq_putc(m, ' ');
	if (path->symbol)
		funcprof_put_symbol(m, path->symbol);
	else
		seq_printf(m, "%s - 0", path->label);
	seq_putc(m, ' ');
	if (path->caller)
		funcprof_put_symbol(m, path->caller);
	else
		seq_puts(m, "- - 0");
	funcprof_put_number(m, path->site);
	funcprof_put_number(m, path->counts.hits);
	funcprof_put_ticks(m, path->counts.total, snapshot->khz);
	funcprof_put_ticks(m, path->counts.self, snapshot->khz);
	funcprof_put_ticks(m, path->counts.sleep, snapshot->khz);
	funcprof_put_ticks(m, path->counts.irq, snapshot->khz);
	funcprof_put_ticks(m, path->counts.runq, snapshot->khz);
	seq_putc(m, '\n');
}

static const char *path_name(const struct funcprof_path *path)
{
	return path->symbol ? path->symbol->name : path->label;
}

static void folded_show(struct seq_file *m, const struct funcprof_snapshot *snapshot,
			const void *data)
{
	const struct funcprof_path *leaf = data, *path;
	size_t length = 0, room;
	char *end;

	if (!leaf->counts.self)
		return;

	/* The links lead to the root, so write the line from its end. */
	for (path = leaf; path; path = path->parent)
		length += strlen(path_name(path)) + !!path->parent;
	room = seq_get_buf(m, &end);
	if (length >= room) {
		seq_commit(m, -1);
		return;
	}

	end += length;
	for (path = leaf; path; path = path->parent) {
		size_t size = strlen(path_name(path));

		end -= size;
		memcpy(end, path_name(path), size);
		if (path->parent)
			*--end = ';';
	}
	seq_commit(m, length);
	funcprof_put_ticks(m, leaf->counts.self, snapshot->khz);
	seq_putc(m, '\n');
}

const struct funcprof_view funcprof_path_views[] = {
	{ "paths", funcprof_snapshot_paths,
	  "id parent function module offset caller caller_module caller_offset site hits "
	  TIME_COLUMNS "\n", paths_show },
	{ "folded", funcprof_snapshot_stacks, "", folded_show },
	{}
};
