// SPDX-License-Identifier: GPL-2.0
/*
 * Reading the tables of trace_stat/function<N>, as any Linux has printed them:
 *
 *	Function  Hit  [Time  [Avg  [s^2]]]
 *
 * Each time is a number and "us". Whatever comes before the name is a prefix, such as grep's.
 */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "profile/stats.h"
#include "profile/stock.h"

/* From the start of a name to the end of its hits, as the kernel prints them. */
#define HITS_END 42
/* What people put around a figure to stress it, and between the cells of a table. */
#define MARKUP "*`|"

static const char *const time_names[] = { "Time", "Avg", "s^2" };
static const enum metric time_metrics[] = { METRIC_TOTAL, METRIC_AVG, METRIC_STDDEV };

/* A line in words. They point into @text, which keeps the line's spacing. */
struct words {
	char *text;
	struct fields fields;
};

DEFINE_FREE(words, struct words, free(it->text))

struct row {
	size_t hits_at, end;		/* among the words */
	size_t nr_times;
	u64 hits, times[ARRAY_SIZE(time_names)];
};

static void split(struct words *words, const char *line)
{
	char *to = funcprof_strdup(line);

	/* Markdown puts a backslash before each underscore. */
	for (words->text = to; *line; line++)
		if (*line != '\\')
			*to++ = strchr(MARKUP, *line) ? ' ' : *line;
	*to = '\0';
	funcprof_split_fields(words->text, &words->fields);
}

static const char *word_at(const struct words *words, size_t index)
{
	return index < words->fields.count ? words->fields.items[index] : "";
}

static bool is_figure(const char *word)
{
	return isdigit((unsigned char)*word) && !word[strspn(word, "0123456789.,")];
}

static bool is_unit(const char *word)
{
	return !strcmp(word, "us") || !strcmp(word, "\xc2\xb5s");
}

/* The CPU that the prefix before @name gives, or -1. */
static int cpu_before(const struct words *words, const char *line, const char *name)
{
	char *prefix __free(free) = funcprof_strndup(line, name - words->text);

	return funcprof_cpu_in(prefix);
}

/* What follows a prefix that has no space after it, such as "function0:". */
static const char *without_prefix(const char *word)
{
	const char *colon = strrchr(word, ':');

	return colon ? colon + 1 : word;
}

static int begin_table(struct stock_reader *stock, struct input *input, int own_cpu)
{
	stock->cpu = funcprof_next_cpu(&stock->labels, input, own_cpu);
	stock->in_table = true;
	stock->has_header = false;
	stock->has_rows = false;
	stock->nr_times = 0;
	stock->aligned = false;
	stock->spaced = false;
	stock->interrupted = false;
	stock->after_text = false;
	return stock->cpu < 0 ? -1 : 0;
}

/* Takes the names of further columns from the word @at on. Returns whether there was one. */
static bool add_columns(struct stock_reader *stock, const struct words *words, size_t at)
{
	size_t before = stock->nr_times;

	/* Mail programs turn the last name into a superscript. */
	while (stock->nr_times < ARRAY_SIZE(time_names) &&
	       (!strcmp(word_at(words, at), time_names[stock->nr_times]) ||
		(stock->nr_times == 2 && !strcmp(word_at(words, at), "s\xc2\xb2")))) {
		stock->profile->metrics |= BIT(time_metrics[stock->nr_times++]) | BIT(METRIC_AVG);
		at++;
	}
	return stock->nr_times > before;
}

/* Returns 1 for a header, or for the end of one that was wrapped. */
static int read_header(struct stock_reader *stock, struct input *input, const struct words *words,
		       const char *line)
{
	int hit = funcprof_find_field(&words->fields, "Hit");
	const char *name = hit > 0 ? without_prefix(word_at(words, hit - 1)) : "";

	if (strcmp(name, "Function"))
		return stock->in_table && !stock->has_rows && !stock->interrupted &&
		       add_columns(stock, words, 0);
	if (begin_table(stock, input, cpu_before(words, line, name)))
		return -1;
	stock->profile->metrics |= BIT(METRIC_HITS);
	stock->has_header = true;
	stock->indent = name - words->text;
	stock->aligned = word_at(words, hit) + strlen("Hit") - name == HITS_END;
	add_columns(stock, words, hit + 1);
	return 1;
}

static bool scan_time(const struct words *words, size_t at, u64 *ns)
{
	const char *end = funcprof_scan_decimal(word_at(words, at), NSEC_PER_USEC, ns);

	return end && !*end && is_unit(word_at(words, at + 1));
}

/* It is empty once its module has been unloaded, or if the word there can be no name. */
static const char *name_of(const struct words *words, const struct row *row)
{
	size_t at = row->hits_at - !!row->hits_at;
	const char *name;

	/* People add the module. */
	if (at && *word_at(words, at) == '[' && funcprof_ends_with(word_at(words, at), "]"))
		at--;
	name = without_prefix(word_at(words, at));
	if (funcprof_lists("ns us ms s", name))
		return name + strlen(name);
	return isalpha((unsigned char)*name) || (*name && strchr("_.[", *name)) ||
	       !strncmp(name, "0x", 2) ? name : name + strlen(name);
}

static bool is_aligned(const struct words *words, const struct row *row)
{
	const char *hits = word_at(words, row->hits_at), *name = name_of(words, row);

	return hits + strlen(hits) - (*name ? name : words->text + 2) == HITS_END;
}

/* Finds the hits: a number that times follow, that ends the line, or that is in its place. */
static bool scan_row(const struct words *words, struct row *row)
{
	for (size_t at = 0; at < words->fields.count; at++) {
		*row = (struct row){ .hits_at = at, .end = at + 1 };
		if (!funcprof_scan_u64(word_at(words, at), &row->hits))
			continue;
		while (row->nr_times < ARRAY_SIZE(row->times) &&
		       scan_time(words, row->end, &row->times[row->nr_times])) {
			row->nr_times++;
			row->end += 2;
		}
		if (row->nr_times || row->end == words->fields.count ||
		    (*name_of(words, row) && is_aligned(words, row)))
			return true;
	}
	return false;
}

/* With no header to go by, other programs' figures must not pass for a row. */
static bool can_stand_alone(const struct words *words, const struct row *row)
{
	double product = (double)row->hits * row->times[1];

	if (row->nr_times < 2 || !(*name_of(words, row) || is_aligned(words, row)))
		return false;
	return (row->nr_times == ARRAY_SIZE(row->times) && row->end == words->fields.count) ||
	       fabs(product - row->times[0]) <= row->hits + product / 1000;
}

/* A remark may follow a row, but no further figure, and no second row. */
static bool ends_well(const struct words *words, const struct row *row)
{
	size_t units = 0;

	for (size_t i = row->end; i < words->fields.count; i++)
		units += is_unit(word_at(words, i));
	return !is_figure(word_at(words, row->end)) && units < max_u64(row->nr_times, 2);
}

/* A name and a number could as well be prose, so the layout decides. */
static bool is_count_row(const struct stock_reader *stock, const struct words *words,
			 const struct row *row)
{
	const char *name = name_of(words, row);

	if (is_aligned(words, row))
		return true;
	return *name && !stock->interrupted && !stock->aligned &&
	       (row->hits_at == 1 || (size_t)(name - words->text) == stock->indent);
}

/* With so many figures in a row, a line that does not parse is no prose either. */
static bool resembles_row(const struct stock_reader *stock, const struct words *words)
{
	size_t run = 0, units = 0;

	for (size_t i = 0; i < words->fields.count; i++) {
		bool unit = is_unit(word_at(words, i));

		run = unit || is_figure(word_at(words, i)) ? run + 1 : 0;
		units = run ? units + unit : 0;
		if (units && run >= (stock->interrupted ? 5 : 3))
			return true;
	}
	/* The end of a row that was wrapped, with no start. */
	return !stock->interrupted && units && run == words->fields.count;
}

static int refuse_row(const struct stock_reader *stock, struct input *input, const char *how)
{
	static const char *const expected[] = {
		"and Hit", "Hit and Time us", "Hit, Time us and Avg us",
		"Hit, Time us, Avg us and s^2 us",
	};

	return funcprof_input_error(input, "damaged row%s: expected a name, %s; %s", how,
				    expected[stock->nr_times], "mend or delete the line");
}

static int add_row(struct stock_reader *stock, struct input *input, const struct words *words,
		   const char *line, const struct row *row)
{
	const char *name = name_of(words, row);
	int cpu = cpu_before(words, line, name);
	u64 value[NR_METRICS] = { [METRIC_HITS] = row->hits };
	u32 metrics = BIT(METRIC_HITS);
	struct function *function;

	if (stock->profile->nr_symbols >= PROFILE_MAX_FUNCTIONS)
		return funcprof_input_limit(input, PROFILE_MAX_FUNCTIONS, "functions");
	function = funcprof_intern(stock->profile, *name ? name : "[unloaded]", "", 0);
	/* After some text, the same name again is of another table, whose header was left out. */
	if (stock->after_text && function->nr_cpus &&
	    function->cpus[function->nr_cpus - 1].cpu == (u32)stock->cpu) {
		stock->cpu = funcprof_next_cpu(&stock->labels, input, cpu);
		if (stock->cpu < 0)
			return -1;
	}
	for (size_t i = 0; i < row->nr_times && i < ARRAY_SIZE(time_metrics); i++) {
		value[time_metrics[i]] = row->times[i];
		metrics |= BIT(time_metrics[i]) | BIT(METRIC_AVG);
	}
	if (row->nr_times == 1)
		value[METRIC_AVG] = value[METRIC_TOTAL] / (row->hits ?: 1);
	/* That was in thousandths of a square microsecond. */
	value[METRIC_STDDEV] = round_sat(sqrt(value[METRIC_STDDEV] * 1000.0));
	if (row->nr_times)
		funcprof_infer_open_calls(value);

	stock->profile->metrics |= metrics;
	stock->lacking |= ~metrics;
	stock->has_rows = true;
	stock->interrupted = false;
	stock->after_text = false;
	cpu = cpu < 0 ? stock->cpu : cpu;
	stock->labels.seen[cpu] = true;
	funcprof_add_cpu_row(function, cpu, value);
	return 1;
}

/* Whether the line stops short of a whole row, as one does that a mail program has wrapped. */
static bool is_unfinished(const struct stock_reader *stock, const struct words *words,
			  const struct row *row)
{
	size_t left = words->fields.count - row->end;

	return row->nr_times < stock->nr_times &&
	       ((row->nr_times && !stock->interrupted) || is_aligned(words, row)) &&
	       (!left || (left == 1 && is_figure(word_at(words, row->end))));
}

static int read_row(struct stock_reader *stock, struct input *input, const struct words *words,
		    const char *line)
{
	struct row row;
	bool found = scan_row(words, &row);

	/* The header has scrolled away, or the rows came through grep. */
	if (found && !stock->in_table && !stock->needs_header && can_stand_alone(words, &row)) {
		if (begin_table(stock, input, cpu_before(words, line, name_of(words, &row))))
			return -1;
		stock->nr_times = row.nr_times;
	}
	if (!stock->in_table)
		return 0;
	if (found && row.nr_times == stock->nr_times && ends_well(words, &row) &&
	    (*name_of(words, &row) || !stock->interrupted || is_aligned(words, &row)) &&
	    (row.nr_times || is_count_row(stock, words, &row)))
		return add_row(stock, input, words, line, &row);
	if (found && is_unfinished(stock, words, &row)) {
		stock->unfinished = funcprof_strdup(line);
		return 1;
	}
	if (resembles_row(stock, words) || (found && is_aligned(words, &row)))
		return refuse_row(stock, input, "");
	return 0;
}

/* The rule under a header, grep's "--", or the dots where somebody has left rows out. */
static bool is_filler(const struct words *words)
{
	const char *last = word_at(words, words->fields.count - 1);

	return strlen(last) >= 2 && (!last[strspn(last, "-:")] ||
				     (words->fields.count == 1 && !last[strspn(last, "[.]")]));
}

int funcprof_stock_line(struct stock_reader *stock, struct input *input, const char *line)
{
	char *joined __free(free) = NULL;
	struct words words __free(words) = {};
	int result;

	split(&words, line);
	if (!words.fields.count) {
		stock->spaced |= !stock->has_rows;
		stock->interrupted |= !stock->spaced;
		return 0;
	}
	if (stock->unfinished) {
		if (!is_figure(word_at(&words, 0)) && !is_unit(word_at(&words, 0)))
			return refuse_row(stock, input, " before this line, cut short or wrapped");
		joined = funcprof_asprintf("%s %s", stock->unfinished, line);
		line = joined;
		free(stock->unfinished);
		stock->unfinished = NULL;
		free(words.text);
		split(&words, line);
	}
	result = read_header(stock, input, &words, line) ?: read_row(stock, input, &words, line);
	if (!result && joined)
		return refuse_row(stock, input, ", cut short or wrapped");
	if (result || (stock->in_table && is_filler(&words)))
		return result ?: 1;
	stock->interrupted = true;
	stock->after_text = true;
	stock->in_table &= stock->has_header;
	funcprof_note_cpu_label(&stock->labels, line);
	return 0;
}

int funcprof_stock_end_table(struct stock_reader *stock, struct input *input)
{
	stock->in_table = false;
	return stock->unfinished ? refuse_row(stock, input, ", cut short") : 0;
}
