// SPDX-License-Identifier: GPL-2.0
/* A section of the HTML report: its heading, and its table as data for web/table.js. */
#include <math.h>

#include "export/html.h"
#include "export/quote.h"

static const char *const units[] = {
	[CELL_TEXT] = "text",
	[CELL_COUNT] = "count",
	[CELL_DURATION] = "ns",
	[CELL_MOMENT] = "moment",
	[CELL_CHANGE] = "+ns",
	[CELL_COUNT_CHANGE] = "+count",
	[CELL_PERCENT] = "percent",
	[CELL_PERCENT_CHANGE] = "+percent",
};

void funcprof_html_heading(FILE *out, const char *title, const char *note)
{
	fputs("<section>\n<h2>", out);
	funcprof_put_markup(out, title);
	fputs("</h2>\n", out);
	if (!note)
		return;
	fputs("<p class=\"note\">", out);
	funcprof_put_markup(out, note);
	fputs("</p>\n", out);
}

static void put_cell(FILE *out, const struct table *table, size_t row, size_t column)
{
	enum cell_type type = table->columns[column].type;
	bool real = type == CELL_PERCENT || type == CELL_PERCENT_CHANGE;
	struct cell cell = {};

	table->get(table->data, row, column, &cell);
	if (type == CELL_TEXT)
		funcprof_put_script_string(out, cell.text && !cell.missing ? cell.text : "-");
	else if (cell.missing || (real && !isfinite(cell.real)))
		fputs("null", out);
	else if (real)
		fprintf(out, "%.6g", cell.real);
	else if (type == CELL_CHANGE || type == CELL_COUNT_CHANGE)
		fprintf(out, "%lld", cell.change);
	else
		/* A time stamp can have more digits than a number of JavaScript's. */
		fprintf(out, type == CELL_MOMENT ? "%llun" : "%llu", cell.number);
}

/* As differences, which take about half the room; see web/histogram.js. */
static void put_histogram(FILE *out, const struct bucket *buckets, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct bucket *bucket = &buckets[i];

		fprintf(out, "%s%llu,", i ? "," : ",\"h\":[",
			sub_sat(bucket->low_ns, i ? buckets[i - 1].high_ns : 0));
		if (bucket->high_ns == U64_MAX)
			fprintf(out, "null,%llu", bucket->count);
		else
			fprintf(out, "%llu,%llu", bucket->high_ns - bucket->low_ns, bucket->count);
	}
	fputs(count ? "]" : "", out);
}

static void put_row(FILE *out, const struct html_table *section, size_t row)
{
	const struct table *table = section->table;
	const char *warning = section->warning ? section->warning(table->data, row) : NULL;

	fputs("{\"c\":[", out);
	for (size_t i = 0; i < table->nr_columns; i++) {
		fputs(i ? "," : "", out);
		put_cell(out, table, row, i);
	}
	putc(']', out);
	if (section->histogram) {
		const struct bucket *buckets = NULL;
		size_t count = section->histogram(table->data, row, &buckets);

		put_histogram(out, buckets, count);
	}
	if (warning) {
		fputs(",\"w\":", out);
		funcprof_put_script_string(out, warning);
	}
	putc('}', out);
}

void funcprof_html_rows(FILE *out, const struct html_table *section)
{
	const struct table *table = section->table;
	char title[CELL_TEXT_MAX];

	fprintf(out, "<script>%s({\"sort\":%zu,\"columns\":[",
		section->is_functions ? "addFunctions" : "addTable", section->sort);
	for (size_t i = 0; i < table->nr_columns; i++) {
		fprintf(out, "%s\n{\"unit\":\"%s\",\"name\":", i ? "," : "",
			units[table->columns[i].type]);
		funcprof_put_script_string(out, funcprof_column_title(&table->columns[i], title));
		fputs(",\"help\":", out);
		funcprof_put_script_string(out, section->help ? section->help[i] : "");
		putc('}', out);
	}
	fputs("],\"rows\":[", out);
	for (size_t row = 0; row < table->nr_rows && !ferror(out); row++) {
		fputs(row ? ",\n" : "\n", out);
		put_row(out, section, row);
	}
	fputs("]});</script>\n</section>\n", out);
}

void funcprof_html_table(FILE *out, const struct html_table *section)
{
	funcprof_html_heading(out, section->title, section->note);
	funcprof_html_rows(out, section);
}
