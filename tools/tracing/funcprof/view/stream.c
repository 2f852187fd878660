// SPDX-License-Identifier: GPL-2.0
/* Rows that are printed one at a time, as events come. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "view/stream.h"

#define COLUMNS_MAX 32

static void get_cell(void *cells, size_t row __maybe_unused, size_t column, struct cell *cell)
{
	*cell = ((const struct cell *)cells)[column];
}

void funcprof_stream_row(const struct stream *stream, const struct column *columns,
			 const struct cell *cells, u32 chosen)
{
	struct column shown_columns[COLUMNS_MAX];
	struct cell shown_cells[COLUMNS_MAX];
	struct table table = {
		.columns = shown_columns,
		.nr_rows = !!cells,
		.get = get_cell,
		.data = shown_cells,
		.continued = cells,
	};

	for (size_t i = 0; i < COLUMNS_MAX; i++) {
		if (!(chosen & BIT(i)))
			continue;
		if (cells)
			shown_cells[table.nr_columns] = cells[i];
		shown_columns[table.nr_columns++] = columns[i];
	}
	if (stream->format == FORMAT_CSV) {
		funcprof_table_print(&table, FORMAT_CSV, stream->out);
	} else if (cells) {
		json_t *rows __free(json) = funcprof_table_json(&table);

		json_dumpf(json_array_get(rows, 0), stream->out, JSON_ENSURE_ASCII);
		putc('\n', stream->out);
	}
}

void funcprof_stream_loss(const struct stream *stream, const struct loss *loss)
{
	char count[32] = "some", text[128];

	if (loss->count)
		snprintf(count, sizeof(count), "%llu", loss->count);
	snprintf(text, sizeof(text), "CPU %u lost %s events before %llu.%09llu", loss->cpu, count,
		 loss->until_ns / NSEC_PER_SEC, loss->until_ns % NSEC_PER_SEC);
	if (stream->format == FORMAT_TABLE)
		fprintf(stream->out, "%s# %s%s\n", funcprof_style(stream->out, STYLE_RED), text,
			funcprof_style_end(stream->out));
	else
		funcprof_warn("%s", text);
}

void funcprof_put_padded(FILE *out, const char *text, int width)
{
	int padding = sub_sat(abs(width), funcprof_printable_width(text));

	fprintf(out, "%*s", width > 0 ? padding : 0, "");
	funcprof_put_printable(out, text, strlen(text));
	fprintf(out, "%*s", width < 0 ? padding : 0, "");
}

void funcprof_put_seconds(FILE *out, u64 ns, int digits)
{
	fprintf(out, "%*llu.%09llu", digits, ns / NSEC_PER_SEC, ns % NSEC_PER_SEC);
}

void funcprof_put_stack(FILE *out, const struct strings *stack)
{
	for (size_t i = 0; i < stack->count; i++) {
		putc('\t', out);
		funcprof_put_padded(out, stack->items[i], 0);
		putc('\n', out);
	}
}
