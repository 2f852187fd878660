// SPDX-License-Identifier: GPL-2.0
/* Slow calls: printed as they come, or gathered for a profile. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/rows.h"
#include "view/slow.h"

enum {
	SLOW_TIME, SLOW_CPU, SLOW_TID, SLOW_COMM, SLOW_DURATION, SLOW_SLEEP, SLOW_RUNQ, SLOW_IRQ,
	SLOW_RETVAL, SLOW_FUNCTION, SLOW_MODULE, SLOW_CALLER, SLOW_STACK, NR_SLOW_COLUMNS
};

static const struct column columns[NR_SLOW_COLUMNS] = {
	{ "time_ns", CELL_DURATION }, { "cpu", CELL_COUNT }, { "tid", CELL_COUNT },
	{ "comm", CELL_TEXT }, { "duration_ns", CELL_DURATION }, { "sleep_ns", CELL_DURATION },
	{ "runq_ns", CELL_DURATION }, { "irq_ns", CELL_DURATION }, { "retval", CELL_TEXT },
	{ "function", CELL_TEXT }, { "module", CELL_TEXT }, { "caller", CELL_TEXT },
	{ "stack", CELL_TEXT },
};

/* For people, who see no module. A negative width aligns on the left. */
static const int widths[SLOW_STACK] = { 15, 3, 7, -15, 8, 8, 8, 8, 8, -24 };

struct slow_cells {
	struct cell cells[NR_SLOW_COLUMNS];
	char retval[32];
	char *stack;
};

struct slow_row {
	u64 duration_ns, time_ns;
	char *line;
};

static size_t count_columns(bool stacks)
{
	return stacks ? NR_SLOW_COLUMNS : SLOW_STACK;
}

static const char *format_retval(const struct slow_call *slow, char *buffer, size_t size)
{
	if (slow->retval_type != RETVAL_NUMBER)
		return slow->retval_type == RETVAL_ADDRESS ? "address" : NULL;
	if (slow->retval >= 0 || slow->retval < -MAX_ERRNO) {
		snprintf(buffer, size, "0x%llx", slow->retval);
		return buffer;
	}
	snprintf(buffer, size, "errno%lld", -slow->retval);
	return strerrorname_np(-slow->retval) ?: buffer;
}

/* Free row->stack afterwards. */
static void fill_cells(struct slow_cells *row, const struct event *event)
{
	const struct slow_call *slow = event->slow;
	struct cell *cells = row->cells;

	*row = (struct slow_cells){ .stack = funcprof_strings_join(&event->stack, ";") };
	cells[SLOW_TIME].number = event->time_ns;
	cells[SLOW_CPU].number = event->cpu;
	cells[SLOW_TID].number = event->tid;
	cells[SLOW_COMM].text = event->comm;
	cells[SLOW_DURATION].number = slow->duration_ns;
	cells[SLOW_SLEEP].number = slow->sleep_ns;
	cells[SLOW_RUNQ].number = slow->runq_ns;
	cells[SLOW_IRQ].number = slow->irq_ns;
	cells[SLOW_RETVAL].text = format_retval(slow, row->retval, sizeof(row->retval));
	cells[SLOW_FUNCTION].text = slow->function;
	cells[SLOW_MODULE].text = slow->module;
	cells[SLOW_CALLER].text = slow->caller;
	cells[SLOW_STACK].text = *row->stack ? row->stack : NULL;
}

/* With no @cells, the header. */
static void put_line(FILE *out, const struct cell *cells)
{
	char buffer[CELL_TEXT_MAX];

	for (int i = 0; i <= SLOW_CALLER; i++) {
		if (i == SLOW_MODULE)
			continue;
		if (!cells)
			funcprof_put_padded(out, funcprof_column_title(&columns[i], buffer),
					    widths[i]);
		else if (i == SLOW_TIME)
			funcprof_put_seconds(out, cells[i].number, 5);
		else
			funcprof_put_padded(out, funcprof_cell_text(&cells[i], columns[i].type,
								    buffer), widths[i]);
		putc(i == SLOW_CALLER ? '\n' : ' ', out);
	}
}

static void print_row(const struct slow_view *view, const struct cell *cells)
{
	if (view->stream.format == FORMAT_TABLE)
		put_line(view->stream.out, cells);
	else
		funcprof_stream_row(&view->stream, columns, cells,
				    BIT(count_columns(view->stacks)) - 1);
}

static void print_call(void *data, const struct event *event)
{
	const struct slow_view *view = data;
	struct slow_cells row;

	fill_cells(&row, event);
	print_row(view, row.cells);
	if (view->stream.format == FORMAT_TABLE)
		funcprof_put_stack(view->stream.out, &event->stack);
	free(row.stack);
}

static void print_loss(void *view, const struct loss *loss)
{
	funcprof_stream_loss(&((const struct slow_view *)view)->stream, loss);
}

struct event_sink funcprof_slow_view_begin(struct slow_view *view)
{
	print_row(view, NULL);
	return (struct event_sink){ print_call, print_loss, view };
}

/* As one field, which no reader takes for a number or for a missing value. */
static void add_text(struct strings *fields, const char *text)
{
	char *rest __free(free) = NULL;

	if (!text || !*text) {
		funcprof_strings_add(fields, "-");
		return;
	}
	rest = funcprof_escape(text);
	if (funcprof_is_number(rest) || !strcmp(rest, "-"))
		funcprof_strings_addf(fields, "\\%03o%s", *rest, rest + 1);
	else
		funcprof_strings_add(fields, rest);
}

static void gather_call(void *data, const struct event *event)
{
	struct slow_list *list = data;
	struct strings fields __free(strings) = {};
	struct slow_cells row;

	fill_cells(&row, event);
	for (size_t i = 0; i < count_columns(list->stacks); i++) {
		if (columns[i].type == CELL_TEXT)
			add_text(&fields, row.cells[i].text);
		else
			funcprof_strings_addf(&fields, "%llu", row.cells[i].number);
	}
	list->rows = funcprof_grow(list->rows, list->count, sizeof(*list->rows));
	list->rows[list->count++] = (struct slow_row){
		event->slow->duration_ns, event->time_ns, funcprof_strings_join(&fields, " ")
	};
	free(row.stack);
}

struct event_sink funcprof_slow_list_begin(struct slow_list *list)
{
	return (struct event_sink){ .event = gather_call, .data = list };
}

static int compare_rows(const void *left, const void *right)
{
	const struct slow_row *a = left, *b = right;

	return cmp_u64(b->duration_ns, a->duration_ns) ?: cmp_u64(a->time_ns, b->time_ns);
}

char *funcprof_slow_list_end(struct slow_list *list)
{
	char *text = NULL;
	FILE *out = funcprof_open_text(&text, NULL);

	for (size_t i = 0; i < count_columns(list->stacks); i++)
		fprintf(out, "%s%s", i ? " " : "", columns[i].name);
	putc('\n', out);
	if (list->count)
		qsort(list->rows, list->count, sizeof(*list->rows), compare_rows);
	for (size_t i = 0; i < list->count; i++) {
		fprintf(out, "%s\n", list->rows[i].line);
		free(list->rows[i].line);
	}
	fclose(out);
	free(list->rows);
	*list = (struct slow_list){};
	return text;
}
