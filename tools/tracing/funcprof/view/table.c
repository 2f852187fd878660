// SPDX-License-Identifier: GPL-2.0
/* One table, printed for people, as CSV or as JSON. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "view/table.h"
#include "view/terminal.h"

/* One very long name pushes its own row aside, not every row. */
#define WIDTH_MAX 100

const char *const funcprof_format_names[] = { "table", "csv", "json", NULL };

static struct cell get_cell(const struct table *table, size_t row, size_t column)
{
	struct cell cell = {};

	table->get(table->data, row, column, &cell);
	if (table->columns[column].type == CELL_TEXT && !cell.text)
		cell.missing = true;
	return cell;
}

const char *funcprof_cell_text(const struct cell *cell, enum cell_type type,
			       char buffer[CELL_TEXT_MAX])
{
	char duration[UNITS_MAX];

	if (cell->missing)
		return "-";
	switch (type) {
	case CELL_TEXT:
		return cell->text ?: "-";
	case CELL_COUNT:
		snprintf(buffer, CELL_TEXT_MAX, "%llu", cell->number);
		break;
	case CELL_DURATION:
		/* Padded so that the digits of "1.50 s" and "1.50 ms" line up. */
		funcprof_format_duration(duration, cell->number);
		snprintf(buffer, CELL_TEXT_MAX, "%s%s", duration,
			 strstr(duration, " s") ? " " : "");
		break;
	case CELL_MOMENT:
		snprintf(buffer, CELL_TEXT_MAX, "%llu.%09llu", cell->number / NSEC_PER_SEC,
			 cell->number % NSEC_PER_SEC);
		break;
	case CELL_CHANGE:
		funcprof_format_duration(duration,
					 cell->change < 0 ? -cell->number : cell->number);
		snprintf(buffer, CELL_TEXT_MAX, "%c%s%s", cell->change < 0 ? '-' : '+', duration,
			 strstr(duration, " s") ? " " : "");
		break;
	case CELL_COUNT_CHANGE:
		snprintf(buffer, CELL_TEXT_MAX, "%+lld", cell->change);
		break;
	case CELL_PERCENT:
		snprintf(buffer, CELL_TEXT_MAX, "%.1f%%", cell->real);
		break;
	case CELL_PERCENT_CHANGE:
		snprintf(buffer, CELL_TEXT_MAX, "%+.1f%%", cell->real);
		break;
	}
	return buffer;
}

const char *funcprof_column_title(const struct column *column, char buffer[CELL_TEXT_MAX])
{
	int length = strlen(column->name);
	const char *suffix = strrchr(column->name, '_') ?: "";
	bool percent = !strcmp(suffix, "_percent");

	if (percent || !strcmp(suffix, "_ns"))
		length -= strlen(suffix);
	snprintf(buffer, CELL_TEXT_MAX, "%.*s%s", length, column->name, percent ? "%" : "");
	return buffer;
}

size_t *funcprof_table_widths(const struct table *table)
{
	size_t *widths = funcprof_calloc(table->nr_columns, sizeof(*widths));
	char buffer[CELL_TEXT_MAX];

	for (size_t i = 0; i < table->nr_columns; i++)
		widths[i] = strlen(funcprof_column_title(&table->columns[i], buffer));
	for (size_t row = 0; row < table->nr_rows; row++) {
		for (size_t i = 0; i < table->nr_columns; i++) {
			struct cell cell = get_cell(table, row, i);
			enum cell_type type = table->columns[i].type;
			const char *text = funcprof_cell_text(&cell, type, buffer);

			widths[i] = max_u64(widths[i],
					    min_u64(funcprof_printable_width(text), WIDTH_MAX));
		}
	}
	return widths;
}

/* @owed is the space before the next text, so that no line ends in spaces. */
static void put_aligned(FILE *out, const char *text, enum cell_type type, size_t width,
			enum style style, size_t *owed)
{
	size_t padding = sub_sat(width, funcprof_printable_width(text)), length = strlen(text);

	if (type != CELL_TEXT) {
		*owed += padding;
		padding = 0;
	}
	for (; length && text[length - 1] == ' '; length--)
		padding++;
	if (length) {
		for (; *owed; (*owed)--)
			putc(' ', out);
		fputs(funcprof_style(out, style), out);
		funcprof_put_printable(out, text, length);
		if (style != STYLE_PLAIN)
			fputs(funcprof_style_end(out), out);
	}
	*owed += padding + 2;
}

static void print_aligned(const struct table *table, FILE *out)
{
	size_t *widths __free(free) = funcprof_table_widths(table), owed = 0;
	const struct column *columns = table->columns;
	char buffer[CELL_TEXT_MAX];

	for (size_t i = 0; i < table->nr_columns; i++)
		put_aligned(out, funcprof_column_title(&columns[i], buffer), columns[i].type,
			    widths[i], STYLE_BOLD, &owed);
	putc('\n', out);
	for (size_t row = 0; row < table->nr_rows && !ferror(out); row++) {
		owed = 0;
		for (size_t i = 0; i < table->nr_columns; i++) {
			struct cell cell = get_cell(table, row, i);

			put_aligned(out, funcprof_cell_text(&cell, columns[i].type, buffer),
				    columns[i].type, widths[i], cell.style, &owed);
		}
		putc('\n', out);
	}
}

static void put_csv_text(FILE *out, const char *text)
{
	/* A spreadsheet would run these as formulas; the apostrophe keeps them text. */
	const char *start = text + strspn(text, " ");
	bool formula = *start && strchr("=+-@", *start) && strcmp(text, "-");
	bool quoted = strpbrk(text, ",\";");

	if (quoted)
		putc('"', out);
	if (formula)
		putc('\'', out);
	for (;;) {
		size_t length = strcspn(text, "\"");

		funcprof_put_printable(out, text, length);
		if (!text[length])
			break;
		fputs("\"\"", out);
		text += length + 1;
	}
	if (quoted)
		putc('"', out);
}

static void put_csv_cell(FILE *out, const struct cell *cell, enum cell_type type)
{
	if (cell->missing)
		return;
	if (type == CELL_TEXT)
		put_csv_text(out, cell->text);
	else if (type == CELL_COUNT || type == CELL_DURATION || type == CELL_MOMENT)
		fprintf(out, "%llu", cell->number);
	else if (type == CELL_CHANGE || type == CELL_COUNT_CHANGE)
		fprintf(out, "%lld", cell->change);
	else
		fprintf(out, "%.2f", cell->real);
}

static void print_csv(const struct table *table, FILE *out)
{
	for (size_t i = 0; i < table->nr_columns && !table->continued; i++) {
		put_csv_text(out, table->columns[i].name);
		putc(i + 1 < table->nr_columns ? ',' : '\n', out);
	}
	for (size_t row = 0; row < table->nr_rows && !ferror(out); row++) {
		for (size_t i = 0; i < table->nr_columns; i++) {
			struct cell cell = get_cell(table, row, i);

			put_csv_cell(out, &cell, table->columns[i].type);
			putc(i + 1 < table->nr_columns ? ',' : '\n', out);
		}
	}
}

static void *allocate_json(size_t size)
{
	return funcprof_realloc(NULL, size, 1);
}

/* Without memory, jansson would leave out a value, and with it all that holds the value. */
static __constructor void make_json_whole_or_fatal(void)
{
	json_set_alloc_funcs(allocate_json, free);
}

json_t *funcprof_json_text(const char *text)
{
	char *valid __free(free) = NULL;
	json_t *string = json_string(text);

	if (string)
		return string;
	valid = funcprof_unescape(text);
	return json_string(valid);
}

json_t *funcprof_json_u64(u64 number)
{
	return number <= LLONG_MAX ? json_integer(number) : json_real(number);
}

static json_t *cell_json(const struct cell *cell, enum cell_type type)
{
	if (cell->missing)
		return json_null();
	if (type == CELL_TEXT)
		return funcprof_json_text(cell->text);
	if (type == CELL_COUNT || type == CELL_DURATION || type == CELL_MOMENT)
		return funcprof_json_u64(cell->number);
	if (type == CELL_CHANGE || type == CELL_COUNT_CHANGE)
		return json_integer(cell->change);
	return json_real(round(cell->real * 100) / 100) ?: json_null();
}

static json_t *row_json(const struct table *table, size_t row)
{
	json_t *object = json_object();

	for (size_t i = 0; i < table->nr_columns; i++) {
		struct cell cell = get_cell(table, row, i);

		json_object_set_new(object, table->columns[i].name,
				    cell_json(&cell, table->columns[i].type));
	}
	return object;
}

json_t *funcprof_table_json(const struct table *table)
{
	json_t *rows = json_array();

	for (size_t row = 0; row < table->nr_rows; row++)
		json_array_append_new(rows, row_json(table, row));
	return rows;
}

static void print_json(const struct table *table, FILE *out)
{
	const size_t flags = JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15);
	const char *indent = table->one_line ? "" : "\n  ";

	putc('{', out);
	for (void *member = json_object_iter(table->head); member;
	     member = json_object_iter_next(table->head, member)) {
		fprintf(out, "%s\"%s\": ", indent, json_object_iter_key(member));
		json_dumpf(json_object_iter_value(member), out, flags);
		putc(',', out);
	}
	fprintf(out, "%s\"%s\": [", indent, table->name ?: "rows");
	for (size_t row = 0; row < table->nr_rows && !ferror(out); row++) {
		json_t *object __free(json) = row_json(table, row);

		fprintf(out, "%s%s", row ? "," : "", table->one_line ? "" : "\n    ");
		json_dumpf(object, out, flags);
	}
	fprintf(out, "%s]%s}\n", indent, table->one_line ? "" : "\n");
}

void funcprof_table_print(const struct table *table, enum format format, FILE *out)
{
	if (format == FORMAT_CSV)
		print_csv(table, out);
	else if (format == FORMAT_JSON)
		print_json(table, out);
	else
		print_aligned(table, out);
}
