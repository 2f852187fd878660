// SPDX-License-Identifier: GPL-2.0
/* Source lines, with their numbers and the time of their calls. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "view/listing.h"
#include "view/summary.h"

#define INLININGS_SHOWN 10
#define SYMBOLS_SHOWN 8

static bool has_paths(const struct listing_view *view)
{
	return view->profile && view->profile->nr_paths;
}

/* The line whose calls took longest; 0 if none made any. */
static u32 hottest_line(const struct excerpt *excerpt)
{
	const struct line *lines = excerpt->listing->lines;
	struct calls most = {};
	u32 hottest = 0;

	for (u32 i = excerpt->first; i <= excerpt->last; i++) {
		if ((cmp_u64(lines[i].calls.total_ns, most.total_ns) ?:
		     cmp_u64(lines[i].calls.hits, most.hits)) > 0) {
			most = lines[i].calls;
			hottest = i;
		}
	}
	return hottest;
}

/* The line that is numbered 0. */
static u32 origin_of(const struct listing *listing, const struct listing_view *view)
{
	bool absolute = !listing->function || listing->assembly || view->by_source;

	return absolute ? 0 : listing->start.line;
}

static void print_header(const struct excerpt *excerpt, u32 origin)
{
	const struct listing *listing = excerpt->listing;
	char *text = funcprof_asprintf("<%s%s%s:%u>", origin ? listing->function : "",
				       origin ? "@" : "", listing->path, excerpt->first - origin);

	fputs(funcprof_style(stdout, STYLE_BOLD), stdout);
	funcprof_put_printable(stdout, text, strlen(text));
	puts(funcprof_style_end(stdout));
	free(text);
}

static void print_row(const struct profile *profile, const struct function *function)
{
	static const struct {
		enum metric metric;
		const char *title;
	} times[] = {
		{ METRIC_TOTAL, "total" }, { METRIC_ERROR, "total_error" }, { METRIC_SELF, "self" },
		{ METRIC_SLEEP, "sleep" }, { METRIC_AVG, "avg" }, { METRIC_P99, "p99" },
		{ METRIC_MAX, "max" },
	};
	char *name __free(free) = funcprof_name_in(function->name, function->module);
	char *text __free(free) = NULL, time[UNITS_MAX];
	struct strings figures __free(strings) = {};
	bool timed = funcprof_is_timed(profile) && funcprof_completed(function->value);

	funcprof_strings_addf(&figures, "hits %llu", function->value[METRIC_HITS]);
	for (size_t i = 0; i < ARRAY_SIZE(times) && timed; i++) {
		funcprof_format_duration(time, function->value[times[i].metric]);
		if (funcprof_has(profile, times[i].metric) &&
		    (times[i].metric != METRIC_ERROR || function->value[METRIC_ERROR]))
			funcprof_strings_addf(&figures, "%s %s", times[i].title, time);
	}
	text = funcprof_strings_join(&figures, ", ");
	funcprof_print_comment(STYLE_PLAIN, "%s: %s", name, text);
}

static bool has_namesakes(const struct profile *profile, const char *name)
{
	for (size_t i = 0; i < profile->nr_functions; i++)
		if (!strcmp(profile->functions[i]->name, name))
			return true;
	return false;
}

static void print_figures(const struct listing *listing, const struct profile *profile)
{
	char time[UNITS_MAX];

	for (size_t i = 0; i < listing->nr_rows; i++)
		print_row(profile, listing->rows[i]);
	if (!listing->nr_rows && !listing->nr_copies)
		funcprof_print_comment(STYLE_DIM, "Its time counts as its callers' self time.");
	else if (!listing->nr_rows && profile->stock && has_namesakes(profile, listing->function))
		funcprof_print_comment(STYLE_DIM,
				       "The stock profiler does not say which function of this name it counted.");
	else if (!listing->nr_rows)
		funcprof_print_comment(STYLE_DIM, "%s has no calls of it.", profile->name);
	if (funcprof_is_sampled(profile))
		funcprof_print_comment(STYLE_DIM,
				       "Sampled: times, and each line's calls, are estimates.");
	if (listing->unplaced.hits)
		funcprof_print_comment(STYLE_PLAIN,
				       "Calls from an unknown line, such as indirect tail calls: hits %llu, total %s",
				       listing->unplaced.hits,
				       funcprof_format_duration(time, listing->unplaced.total_ns));
}

/* How many copies have the name of that one; 0 unless it is the first of them. */
static size_t count_alike(const struct listing *listing, size_t index)
{
	const struct copy *copy = &listing->copies[index];
	size_t count = 0;

	for (size_t i = 0; i < listing->nr_copies && copy->symbol; i++) {
		const struct copy *other = &listing->copies[i];

		if (other->image != copy->image || strcmp(other->symbol ?: "", copy->symbol))
			continue;
		if (i < index)
			return 0;
		count++;
	}
	return count;
}

/* Says nothing of the usual case: one copy, under its own name, in vmlinux. */
static void print_copies(const struct listing *listing)
{
	struct strings names __free(strings) = {};
	size_t count = 0;
	char *text;

	for (size_t i = 0; i < listing->nr_copies; i++) {
		size_t alike = count_alike(listing, i);

		if (!alike || count++ >= SYMBOLS_SHOWN)
			continue;
		text = funcprof_name_in(listing->copies[i].symbol, listing->copies[i].module);
		if (alike > 1)
			funcprof_strings_addf(&names, "%s (%zu copies)", text, alike);
		else
			funcprof_strings_add(&names, text);
		free(text);
	}
	if (count > SYMBOLS_SHOWN)
		funcprof_strings_addf(&names, "and %zu more", count - SYMBOLS_SHOWN);
	text = funcprof_strings_join(&names, ", ");
	if (count && strcmp(text, listing->function))
		funcprof_print_comment(STYLE_DIM, "Compiled as %s", text);
	else if (!count && listing->nr_copies)
		funcprof_print_comment(STYLE_DIM,
				       "No symbol leads here, as when a weak function is overridden.");
	else if (!count && !listing->nr_inlinings)
		funcprof_print_comment(STYLE_DIM, "The compiler left no code of its own for it.");
	free(text);
}

static void print_inlinings(const struct listing *listing, bool all)
{
	size_t count = min_u64(listing->nr_inlinings, all ? U64_MAX : INLININGS_SHOWN);

	for (size_t i = 0; i < count; i++) {
		const struct inlining *inlining = &listing->inlinings[i];
		bool direct = !strcmp(inlining->host, inlining->caller);

		char *host __free(free) = funcprof_name_in(inlining->host, inlining->module);

		funcprof_print_comment(STYLE_DIM, "Inlined into %s%s%s at %s:%u", host,
				       direct ? "" : " through ", direct ? "" : inlining->caller,
				       inlining->call.file ? inlining->call.file->relative : "?",
				       inlining->call.line);
	}
	if (count < listing->nr_inlinings)
		funcprof_print_comment(STYLE_DIM, "Inlined in %zu more places; see --all-inlined.",
				       listing->nr_inlinings - count);
}

/* Tabs stay, and no other control character does. */
static void print_text(const struct line *line)
{
	for (const char *at = line->text, *end = at + line->length; at < end;) {
		const char *tab = memchr(at, '\t', end - at) ?: end;

		funcprof_put_printable(stdout, at, tab - at);
		if (tab < end)
			putchar('\t');
		at = tab + 1;
	}
}

/* Three tab stops wide, so that the source lines up as it does without. */
static void print_calls(const struct calls *calls, bool hottest)
{
	char time[UNITS_MAX];

	if (calls->hits)
		printf("%c %11llu %9s ", hottest ? '>' : ' ', calls->hits,
		       funcprof_format_duration(time, calls->total_ns));
	else
		printf("%24s", "");
}

static void print_excerpt(const struct excerpt *excerpt, const struct listing_view *view)
{
	const struct listing *listing = excerpt->listing;
	u32 origin = origin_of(listing, view), hottest = hottest_line(excerpt);

	print_header(excerpt, origin);
	if (listing->function) {
		if (view->profile)
			print_figures(listing, view->profile);
		print_copies(listing);
		print_inlinings(listing, view->all_inlinings);
	}
	if (hottest)
		funcprof_print_comment(STYLE_DIM, "%11s %9s %7s", "hits", "total", "line");
	for (u32 i = excerpt->first; i <= excerpt->last; i++) {
		const struct line *line = &listing->lines[i];

		fputs(funcprof_style(stdout, i == hottest ? STYLE_RED : STYLE_PLAIN), stdout);
		if (hottest)
			print_calls(&line->calls, i == hottest);
		if (line->code)
			printf("%7u  ", i - origin);
		else
			printf("%9s", "");
		print_text(line);
		puts(i == hottest ? funcprof_style_end(stdout) : "");
	}
}

enum { COL_FUNCTION, COL_FILE, COL_LINE, COL_CODE, COL_HITS, COL_TOTAL, COL_TEXT };

struct listed {
	const struct excerpt *excerpts;
	bool has_paths;
	char *text;
};

static void get_cell(void *data, size_t row, size_t column, struct cell *cell)
{
	struct listed *rows = data;
	const struct excerpt *excerpt = rows->excerpts;
	const struct line *line;

	for (; row > excerpt->last - excerpt->first; excerpt++)
		row -= excerpt->last - excerpt->first + 1;
	line = &excerpt->listing->lines[excerpt->first + row];
	switch (column) {
	case COL_FUNCTION:
		cell->text = excerpt->listing->function;
		cell->missing = !cell->text;
		break;
	case COL_FILE:
		cell->text = excerpt->listing->start.file->relative;
		break;
	case COL_LINE:
		cell->number = excerpt->first + row;
		break;
	case COL_CODE:
		cell->number = line->code;
		break;
	case COL_HITS:
	case COL_TOTAL:
		cell->number = column == COL_HITS ? line->calls.hits : line->calls.total_ns;
		cell->missing = !rows->has_paths;
		break;
	default:
		free(rows->text);
		rows->text = funcprof_strndup(line->text, line->length);
		cell->text = rows->text;
	}
}

static void print_table(const struct excerpt *excerpts, size_t count,
			const struct listing_view *view)
{
	static const struct column columns[] = {
		[COL_FUNCTION] = { "function", CELL_TEXT },
		[COL_FILE] = { "file", CELL_TEXT },
		[COL_LINE] = { "line", CELL_COUNT },
		[COL_CODE] = { "code", CELL_COUNT },
		[COL_HITS] = { "hits", CELL_COUNT },
		[COL_TOTAL] = { "total_ns", CELL_DURATION },
		[COL_TEXT] = { "text", CELL_TEXT },
	};
	struct listed rows = { .excerpts = excerpts, .has_paths = has_paths(view) };
	struct table table = {
		.columns = columns,
		.nr_columns = ARRAY_SIZE(columns),
		.get = get_cell,
		.data = &rows,
		.name = "lines",
	};

	for (size_t i = 0; i < count; i++)
		table.nr_rows += excerpts[i].last - excerpts[i].first + 1;
	funcprof_table_print(&table, view->format, stdout);
	free(rows.text);
}

void funcprof_print_excerpts(const struct excerpt *excerpts, size_t count,
			     const struct listing_view *view)
{
	if (view->format != FORMAT_TABLE) {
		print_table(excerpts, count, view);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		if (i)
			putchar('\n');
		print_excerpt(&excerpts[i], view);
	}
}
