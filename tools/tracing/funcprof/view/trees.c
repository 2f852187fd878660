// SPDX-License-Identifier: GPL-2.0
/* The trees of slow calls, with their short calls folded away. */
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "view/trees.h"

#define FOLD_SHARE 100
#define FOLDED "[folded]"
#define TIME_WIDTH 8

static const struct column columns[] = {
	{ "call", CELL_COUNT }, { "depth", CELL_COUNT }, { "function", CELL_TEXT },
	{ "duration_ns", CELL_DURATION }, { "sleep_ns", CELL_DURATION },
	{ "runq_ns", CELL_DURATION }, { "start_ns", CELL_DURATION }, { "retval", CELL_TEXT },
	{ "module", CELL_TEXT }, { "folded", CELL_COUNT }, { "time_ns", CELL_DURATION },
	{ "cpu", CELL_COUNT }, { "tid", CELL_COUNT }, { "comm", CELL_TEXT },
	{ "missing", CELL_COUNT }, { "arguments", CELL_TEXT },
};

#define ALL_COLUMNS (BIT(ARRAY_SIZE(columns)) - 1)

/* These two give NULL for none. Free the result. */
static char *readable(const char *cell)
{
	return *cell && strcmp(cell, "-") ? funcprof_unescape(cell) : NULL;
}

static char *retval_text(const char *cell)
{
	const char *name = NULL;
	u64 error;

	if (*cell == '-' && funcprof_scan_u64(cell + 1, &error) && error <= MAX_ERRNO)
		name = strerrorname_np(error);
	return name ? funcprof_strdup(name) : readable(cell);
}

static void put_cells(const struct stream *stream, const struct step *root, const struct step *step,
		      size_t folded)
{
	char *retval __free(free) = retval_text(step->retval);
	char *comm __free(free) = readable(root->comm);
	char *arguments __free(free) = step == root ? readable(root->arguments) : NULL;
	const struct cell cells[ARRAY_SIZE(columns)] = {
		{ .number = root->call }, { .number = step->depth }, { .text = step->function },
		{ .number = step->duration_ns }, { .number = step->sleep_ns },
		{ .number = step->runq_ns }, { .number = step->start_ns }, { .text = retval },
		{ .text = strcmp(step->module, "-") ? step->module : NULL }, { .number = folded },
		{ .number = root->time_ns }, { .number = root->cpu }, { .number = root->tid },
		{ .text = comm }, { .number = root->missing }, { .text = arguments },
	};

	funcprof_stream_row(stream, columns, cells, ALL_COLUMNS);
}

static void put_time(FILE *out, u64 ns, bool shown)
{
	char text[UNITS_MAX];

	funcprof_put_padded(out, shown ? funcprof_format_duration(text, ns) : "", TIME_WIDTH);
	fputs("  ", out);
}

static void put_arguments(FILE *out, const char *cell)
{
	struct strings arguments __free(strings) = {};

	funcprof_strings_split(&arguments, strcmp(cell, "-") ? cell : "", ";");
	for (size_t i = 0; i < arguments.count; i++) {
		char *text __free(free) = funcprof_unescape(arguments.items[i]);

		fprintf(out, "%s%s%s", i ? ", " : "(", text, i + 1 == arguments.count ? ")" : "");
	}
}

static void put_line(FILE *out, const struct step *step, size_t folded)
{
	char *retval __free(free) = retval_text(step->retval);
	char time[UNITS_MAX];

	put_time(out, step->start_ns, true);
	put_time(out, step->duration_ns, true);
	put_time(out, step->sleep_ns, step->sleep_ns);
	fprintf(out, "%*s", (int)step->depth * 2, "");
	if (folded)
		fprintf(out, "%s(%zu short call%s)%s", funcprof_style(out, STYLE_DIM), folded,
			folded == 1 ? "" : "s", funcprof_style_end(out));
	else
		funcprof_put_printable(out, step->function, strlen(step->function));
	if (!step->depth)
		put_arguments(out, step->arguments);
	if (retval)
		fprintf(out, " = %s", retval);
	if (!strcmp(step->function, "[switch]"))
		fprintf(out, " runnable for %s", funcprof_format_duration(time, step->runq_ns));
	putc('\n', out);
}

static void put_heading(FILE *out, const struct step *root)
{
	char *comm __free(free) = readable(root->comm);

	fprintf(out, "\n%s# Call %llu, by %s (%llu), returned on CPU %llu at ",
		funcprof_style(out, STYLE_BOLD), root->call, comm ?: "-", root->tid, root->cpu);
	funcprof_put_seconds(out, root->time_ns, 1);
	fprintf(out, "%s\n", funcprof_style_end(out));
	if (root->missing)
		fprintf(out, "%s# %llu more calls did not fit, and show as gaps; %s%s\n",
			funcprof_style(out, STYLE_RED), root->missing,
			"raise --tree-calls, or use -x", funcprof_style_end(out));
	fprintf(out, "%*s  %*s  %*s  function\n", TIME_WIDTH, "start", TIME_WIDTH, "duration",
		TIME_WIDTH, "sleep");
}

static void put_step(const struct stream *stream, const struct step *root, const struct step *step,
		     size_t folded)
{
	if (stream->format == FORMAT_TABLE)
		put_line(stream->out, step, folded);
	else
		put_cells(stream, root, step, folded);
}

/* One row for @first and the short steps after it in its caller. Returns how many it took. */
static size_t put_folded(const struct stream *stream, const struct step *root,
			 const struct step *first, u64 fold_ns)
{
	struct step sum = { FOLDED, "-", "-", .depth = first->depth, .start_ns = first->start_ns };
	const struct step *step;

	for (step = first; step < root + root->size && step->depth == first->depth &&
	     step->duration_ns < fold_ns; step += step->size) {
		sum.duration_ns = add_sat(sum.duration_ns, step->duration_ns);
		sum.sleep_ns = add_sat(sum.sleep_ns, step->sleep_ns);
		sum.runq_ns = add_sat(sum.runq_ns, step->runq_ns);
	}
	/* One line in place of one would only hide its name. */
	if (step == first + 1 && stream->format == FORMAT_TABLE)
		put_step(stream, root, first, 0);
	else
		put_step(stream, root, &sum, step - first);
	return step - first;
}

void funcprof_begin_trees(const struct stream *stream)
{
	if (stream->format != FORMAT_TABLE)
		funcprof_stream_row(stream, columns, NULL, ALL_COLUMNS);
}

void funcprof_print_tree(const struct stream *stream, const struct step *root, u64 fold_ns)
{
	if (fold_ns == FOLD_USUAL)
		fold_ns = stream->format == FORMAT_TABLE ? root->duration_ns / FOLD_SHARE : 0;
	if (stream->format == FORMAT_TABLE)
		put_heading(stream->out, root);
	for (const struct step *step = root; step < root + root->size;) {
		if (step != root && step->duration_ns < fold_ns)
			step += put_folded(stream, root, step, fold_ns);
		else
			put_step(stream, root, step++, 0);
	}
}

void funcprof_print_trees(const struct stream *stream, const struct steps *steps, u64 fold_ns)
{
	for (size_t i = 0; i < steps->count; i += steps->items[i].size)
		funcprof_print_tree(stream, &steps->items[i], fold_ns);
}
