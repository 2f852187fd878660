// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the parts of a profile in a file. A saved profile is read strictly.
 * Any other file is taken as a capture, with the tables among other text.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "profile/descriptor.h"
#include "profile/stats.h"
#include "profile/stock.h"
#include "profile/tables.h"

#define MAX_OTHER_LINES 10000000
#define NAME_CHARS "abcdefghijklmnopqrstuvwxyz0123456789_"

enum state { IN_NOTHING, IN_PAIRS, AT_HEADER, IN_TABLE, IN_SECTION, AT_END };

struct loader {
	struct profile *profile;
	struct input *input;
	bool saved;			/* it began with PROFILE_MAGIC */
	bool padded;			/* that line ended in spaces, and so all others will */
	bool may_be_empty;
	enum state state;
	u64 nr_lines, nr_other_lines;	/* that were not blank; that were of no use */

	struct pairs *pairs;		/* IN_PAIRS */
	struct layout layout;		/* IN_TABLE */
	u32 tables_seen;

	char *section_name;		/* IN_SECTION, and in a capture AT_HEADER */
	FILE *section;
	char *section_text;
	size_t section_size, section_fields;

	struct stock_reader stock;
	struct console console;
	char grepped[SECTION_NAME_MAX];	/* the file that grep last named */
};

static void end_section(struct loader *loader)
{
	if (loader->section && loader->section_name) {
		fclose(loader->section);
		funcprof_set_section(loader->profile, loader->section_name, loader->section_text);
	}
	free(loader->section_name);
	loader->section_name = NULL;
	loader->section = NULL;
	loader->state = IN_NOTHING;
}

static int begin_section(struct loader *loader)
{
	if (loader->profile->nr_sections == PROFILE_MAX_SECTIONS)
		return funcprof_input_limit(loader->input, PROFILE_MAX_SECTIONS, "sections");
	loader->section = funcprof_open_text(&loader->section_text, &loader->section_size);
	loader->state = IN_SECTION;
	return 0;
}

static int read_heading(struct loader *loader, const char *name)
{
	struct profile *profile = loader->profile;

	end_section(loader);
	if (funcprof_stock_end_table(&loader->stock, loader->input))
		return -1;
	funcprof_note_cpu_label(&loader->stock.labels, name);
	loader->pairs = !strcmp(name, "status") ? &profile->status :
			!strcmp(name, "settings") ? &profile->settings :
			!strcmp(name, "build_ids") ? &profile->build_ids : NULL;
	if (loader->pairs) {
		loader->state = IN_PAIRS;
		return 0;
	}
	loader->state = loader->saved && !strcmp(name, "end") ? AT_END : AT_HEADER;
	if (funcprof_is_own_table(name) || !*name || !strcmp(name, "end") ||
	    (!loader->saved && name[strspn(name, NAME_CHARS)]))
		return 0;
	loader->section_name = funcprof_strdup(name);
	return loader->saved ? begin_section(loader) : 0;
}

/* grep names the file on each line. A new one does for a heading. */
static int follow_grep(struct loader *loader, char **line)
{
	char name[SECTION_NAME_MAX];

	if (!funcprof_grepped(line, name) || !strcmp(name, loader->grepped))
		return 0;
	memcpy(loader->grepped, name, sizeof(name));
	return read_heading(loader, name);
}

/* Returns 1 for "key: value", 0 for any other line, or -1. */
static int read_pair(struct loader *loader, char *line)
{
	size_t length;
	char *value;

	line += strspn(line, " \t");
	length = strcspn(line, ": \t");
	if (!length || line[length] != ':')
		return 0;
	value = line + length + 1;
	value += strspn(value, " \t");
	if (!loader->saved && loader->pairs == &loader->profile->status) {
		/* Its values are single words, unlike a printk with no time stamp. */
		char *end = value + strcspn(value, " \t");

		if (strspn(line, NAME_CHARS) != length || end[strspn(end, " \t")])
			return 0;
		*end = '\0';
	}
	if (loader->pairs->count == PROFILE_MAX_KEYS)
		return funcprof_input_limit(loader->input, PROFILE_MAX_KEYS, "keys");
	line[length] = '\0';
	funcprof_set(loader->pairs, line, "%s", value);
	return 1;
}

static int begin_table(struct loader *loader, const struct layout *layout)
{
	end_section(loader);
	if (loader->tables_seen & BIT(layout->kind))
		return funcprof_input_error(loader->input, "a second table of %s; %s",
					    funcprof_table_names[layout->kind],
					    "keep one, or add up files with funcprof merge");
	if (layout->kind == TABLE_FUNCTIONS ||
	    (layout->kind == TABLE_PER_CPU && !loader->profile->metrics)) {
		loader->profile->metrics = layout->metrics;
		loader->profile->stock = layout->field[COLUMN_MODULE] < 0;
	}
	loader->tables_seen |= BIT(layout->kind);
	loader->stock.needs_header = true;
	loader->layout = *layout;
	loader->state = IN_TABLE;
	return funcprof_stock_end_table(&loader->stock, loader->input);
}

static int other_line(struct loader *loader)
{
	if (++loader->nr_other_lines > MAX_OTHER_LINES)
		return funcprof_input_limit(loader->input, MAX_OTHER_LINES, "lines of other text");
	return 0;
}

static int read_saved_line(struct loader *loader, char *line)
{
	struct layout layout;
	struct fields fields;
	int result;

	switch (loader->state) {
	case IN_SECTION:
		fprintf(loader->section, "%s\n", line);
		return 0;
	case IN_PAIRS:
		result = read_pair(loader, line);
		if (!result)
			return funcprof_input_error(loader->input,
						    "corrupt: expected 'key: value'");
		return result < 0 ? -1 : 0;
	case AT_HEADER:
		funcprof_split_fields(line, &fields);
		if (!funcprof_read_header(&layout, &fields))
			return funcprof_input_error(loader->input, "corrupt: a column is missing");
		return begin_table(loader, &layout);
	case IN_TABLE:
		funcprof_split_fields(line, &fields);
		return funcprof_read_row(loader->profile, loader->input, &loader->layout, &fields);
	default:
		return funcprof_input_error(loader->input, "corrupt: expected a section's heading");
	}
}

static size_t count_numbers(const struct fields *fields)
{
	size_t count = 0;

	for (size_t i = 0; i < fields->count; i++)
		count += funcprof_is_number(fields->items[i]);
	return count;
}

/* Such a line, if it does not parse, is a damaged row and not somebody else's text. */
static bool resembles_row(const struct layout *layout, const struct fields *fields)
{
	size_t numbers = count_numbers(fields), module = layout->field[COLUMN_MODULE];

	if (module < fields->count && !strcmp(fields->items[module], "vmlinux") &&
	    (numbers || fields->count == module + 1))
		return true;
	return numbers > 1 && (numbers * 2 >= fields->count || numbers * 2 >= layout->nr_fields);
}

static bool resembles_header(const struct fields *fields)
{
	bool has_time = false;

	for (size_t i = 0; i < fields->count; i++) {
		const char *name = fields->items[i];

		if (name[strspn(name, NAME_CHARS)] || funcprof_is_number(name))
			return false;
		has_time |= !strcmp(strrchr(name, '_') ?: "", "_ns") || !strcmp(name, "count") ||
			    !strcmp(name, "depth");
	}
	return has_time && fields->count > 1;
}

static int add_section_row(struct loader *loader, const struct fields *fields)
{
	for (size_t i = 0; i < fields->count; i++)
		fprintf(loader->section, "%s%c", fields->items[i],
			i + 1 < fields->count ? ' ' : '\n');
	return 0;
}

static int read_captured_header(struct loader *loader, const struct fields *fields)
{
	struct layout layout;

	/* Another table is kept if a heading gave it a name, and passed over if not. */
	if (loader->state == AT_HEADER && loader->section_name) {
		loader->section_fields = fields->count;
		return begin_section(loader) ?: add_section_row(loader, fields);
	}
	if (funcprof_read_header(&layout, fields))
		return begin_table(loader, &layout);
	end_section(loader);
	return 0;
}

/* Whether the last heading was of a collector's status, which is not the profiler's. */
static bool is_collector_status(const struct loader *loader)
{
	const struct table_kind *kind;

	return loader->section_name && funcprof_descriptor_of(loader->section_name, &kind) && !kind;
}

static int read_captured_line(struct loader *loader, char *line)
{
	struct fields fields;
	int result;

	if (follow_grep(loader, &line))
		return -1;
	if (is_collector_status(loader) && strstr(line, ": ")) {
		if (loader->state == AT_HEADER && begin_section(loader))
			return -1;
		fprintf(loader->section, "%s\n", line + strspn(line, " \t"));
		return 0;
	}
	if (!strncmp(line + strspn(line, " \t"), "state:", strlen("state:"))) {
		end_section(loader);
		loader->state = IN_PAIRS;
		loader->pairs = &loader->profile->status;
	}
	result = loader->state == IN_PAIRS ? read_pair(loader, line) : 0;
	if (result)
		return result < 0 ? -1 : 0;
	result = funcprof_stock_line(&loader->stock, loader->input, line);
	if (result) {
		end_section(loader);
		return result < 0 ? -1 : 0;
	}

	funcprof_split_fields(line, &fields);
	if (resembles_header(&fields))
		return read_captured_header(loader, &fields);
	if (loader->state == IN_TABLE && resembles_row(&loader->layout, &fields))
		return funcprof_read_row(loader->profile, loader->input, &loader->layout, &fields);
	if (loader->state == IN_SECTION && fields.count == loader->section_fields &&
	    count_numbers(&fields))
		return add_section_row(loader, &fields);
	if (loader->state == AT_HEADER)
		end_section(loader);
	return other_line(loader);
}

/* Returns whether there were any. */
static bool drop_trailing_spaces(char *line)
{
	size_t whole = strlen(line), length = whole;

	while (length && strchr(" \t", line[length - 1]))
		line[--length] = '\0';
	return length < whole;
}

static int read_version(struct loader *loader, char *text)
{
	u64 version;

	loader->padded = drop_trailing_spaces(text);
	if (!funcprof_scan_u64(text, &version) || !version)
		return funcprof_input_error(loader->input, "corrupt: no version number");
	if (version > PROFILE_VERSION)
		return funcprof_error("%s has format version %llu, and this funcprof reads %d; %s",
				      loader->profile->name, version, PROFILE_VERSION,
				      "use a newer funcprof");
	loader->saved = true;
	return 0;
}

static int read_line(struct loader *loader, char *line)
{
	char buffer[SECTION_NAME_MAX];
	const char *name;

	if (!loader->saved)
		line = funcprof_console_line(&loader->console, line);
	else if (loader->padded)
		drop_trailing_spaces(line);
	if (!line)
		return other_line(loader);
	if (!line[strspn(line, " \t")])
		return other_line(loader) ?:
		       !loader->saved ? funcprof_stock_line(&loader->stock, loader->input, line) :
		       loader->section ? read_saved_line(loader, line) : 0;
	if (!loader->nr_lines++ && !strncmp(line, PROFILE_MAGIC, strlen(PROFILE_MAGIC)))
		return read_version(loader, line + strlen(PROFILE_MAGIC));
	if (loader->state == AT_END)
		return funcprof_input_error(loader->input, "text after the end of the profile; %s",
					    "to add up profiles, use funcprof merge");
	name = funcprof_heading(line, buffer);
	if (name)
		return read_heading(loader, name);
	return loader->saved ? read_saved_line(loader, line) : read_captured_line(loader, line);
}

/* trace_stat has only per-CPU rows, and so may a capture. */
static void add_up_cpus(struct profile *profile)
{
	for (size_t i = 0; i < profile->nr_symbols; i++) {
		struct function *function = profile->symbols[i];

		for (size_t cpu = 0; cpu < function->nr_cpus; cpu++) {
			funcprof_add_row(profile, function);
			funcprof_combine(function->value, function->cpus[cpu].value);
		}
	}
	profile->metrics &= ~METRICS_PERCENTILES;
}

static int use_stock_tables(struct loader *loader)
{
	struct profile *stock = loader->stock.profile, *rest = loader->profile;

	if (!stock->nr_symbols && !loader->may_be_empty && !funcprof_has_collector_data(rest))
		return funcprof_error("%s has the header of trace_stat, but no row\n%s\n%s",
				      stock->name,
				      "Was function_profile_enabled 1, and did set_ftrace_filter match?",
				      "A row is a name and its hits, and then each time with its 'us'.");
	stock->stock = true;
	stock->status = rest->status;
	rest->status = (struct pairs){};
	funcprof_swap_sections(stock, rest);
	funcprof_settle_cpus(&loader->stock.labels, stock);
	loader->profile = stock;
	loader->stock.profile = rest;
	return 0;
}

static int finish(struct loader *loader)
{
	const char *name = loader->profile->name;

	if (!loader->nr_lines && loader->console.nr_printks)
		return funcprof_error("%s has only lines with printk's time stamps, %s", name,
				      "which are passed over; take them off a table");
	if (!loader->nr_lines)
		return funcprof_error("%s is empty; record a profile with funcprof record", name);
	if (loader->saved && loader->state != AT_END)
		return funcprof_error("%s is truncated; copy or record it again", name);
	/* The collectors run without the profiler too. */
	if (!loader->profile->metrics && !loader->stock.profile->metrics &&
	    funcprof_has_collector_data(loader->profile))
		loader->profile->metrics = BIT(METRIC_HITS);
	if (!loader->profile->metrics && !loader->stock.profile->metrics)
		return funcprof_error("%s is not a profile: it has no table of functions\n%s", name,
				      "Give a saved profile, or the text of funcprof/functions or of trace_stat/function*.");
	if (!loader->profile->metrics && use_stock_tables(loader))
		return -1;
	for (size_t i = 0; i < loader->profile->nr_symbols; i++)
		funcprof_tidy(loader->profile->symbols[i]);
	if (!(loader->tables_seen & BIT(TABLE_FUNCTIONS)))
		add_up_cpus(loader->profile);
	if (!loader->tables_seen)
		funcprof_keep_metrics(loader->profile, ~loader->stock.lacking);
	funcprof_mark_ambiguous(loader->profile);
	return 0;
}

static int read_lines(struct loader *loader)
{
	char *line;
	int result;

	while ((result = funcprof_input_line(loader->input, &line)) > 0)
		if (read_line(loader, line))
			return -1;
	/* A row that a printk cut short may still be waiting for its end. */
	if (!result && loader->console.held)
		result = read_line(loader, (char []){ "" });
	if (result || funcprof_stock_end_table(&loader->stock, loader->input))
		return -1;
	if (loader->state != AT_END)
		end_section(loader);
	return finish(loader);
}

static struct profile *load_stream(const char *name, FILE *file, bool may_be_empty)
{
	struct loader *loader __free(free) = funcprof_calloc(1, sizeof(*loader));
	struct profile *profile;
	int result;

	loader->profile = funcprof_profile_new(name);
	loader->input = funcprof_input_open(name, file);
	loader->stock.profile = funcprof_profile_new(name);
	loader->may_be_empty = may_be_empty;

	result = read_lines(loader);
	end_section(loader);
	profile = loader->profile;
	funcprof_profile_free(loader->stock.profile);
	free(loader->stock.unfinished);
	funcprof_input_close(loader->input);
	if (!result)
		return profile;
	funcprof_profile_free(profile);
	return NULL;
}

static struct profile *load_and_close(const char *name, FILE *opened, bool may_be_empty)
{
	FILE *file __free(fclose) = opened;

	if (file)
		return load_stream(name, file, may_be_empty);
	funcprof_check_memory();
	funcprof_print_error("cannot read %s: %m%s", name,
			     errno == ENOENT ? "; 'funcprof record' makes a profile" : "");
	return NULL;
}

struct profile *funcprof_load(const char *file)
{
	if (!strcmp(file, "-"))
		return load_stream("standard input", stdin, false);
	return load_and_close(file, fopen(file, "re"), false);
}

struct profile *funcprof_load_memory(const char *name, const void *data, size_t size)
{
	return load_and_close(name, fmemopen((void *)data, size, "r"), true);
}
