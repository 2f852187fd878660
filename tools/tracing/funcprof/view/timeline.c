// SPDX-License-Identifier: GPL-2.0
/* Trace events, printed as they come, each with the time since the one before. */
#include <search.h>
#include <string.h>

#include "base/text.h"
#include "view/timeline.h"

const char *const funcprof_field_names[] = {
	"comm", "pid", "tid", "cpu", "time", "dt", "event", "trace", "ip", "sym", "stack", NULL
};

const char *const funcprof_dt_names[] = { "cpu", "task", "global", NULL };

static const struct column columns[NR_FIELDS] = {
	{ "comm", CELL_TEXT }, { "pid", CELL_COUNT }, { "tid", CELL_COUNT }, { "cpu", CELL_COUNT },
	{ "time_ns", CELL_DURATION }, { "dt_ns", CELL_DURATION }, { "event", CELL_TEXT },
	{ "trace", CELL_TEXT }, { "ip", CELL_TEXT }, { "sym", CELL_TEXT }, { "stack", CELL_TEXT },
};

/* A series of events that dt is measured along. */
struct track {
	u64 key;
	u64 last_ns;
	bool begun;
	bool broken;			/* its CPU has lost events since @last_ns */
};

int funcprof_parse_fields(const char *list, u32 *fields)
{
	struct strings words __free(strings) = {};
	size_t changes = 0;
	u32 chosen;
	int field = 0;

	funcprof_strings_split(&words, list, ", ");
	for (size_t i = 0; i < words.count; i++)
		changes += !!strchr("+-", *words.items[i]);
	chosen = changes ? *fields : 0;
	if (changes && changes < words.count)
		field = funcprof_error("-F %s: give every field a + or -, or none", list);
	for (size_t i = 0; i < words.count && field >= 0; i++) {
		field = funcprof_choose("field", words.items[i] + !!changes, funcprof_field_names);
		if (field >= 0)
			chosen = *words.items[i] == '-' ? chosen & ~BIT(field) :
							  chosen | BIT(field);
	}
	if (field < 0)
		return -1;
	if (!chosen)
		return funcprof_error("-F '%s' leaves no field; try -F comm,dt,event", list);
	*fields = chosen;
	return 0;
}

static int compare_keys(const void *a, const void *b)
{
	return cmp_u64(((const struct track *)a)->key, ((const struct track *)b)->key);
}

static struct track *get_track(struct timeline *timeline, u64 key)
{
	const struct track wanted = { .key = key };

	return funcprof_tree_get(&timeline->tracks, &wanted, sizeof(wanted), compare_keys);
}

static u64 key_of(enum dt_mode mode, const struct event *event)
{
	if (mode == DT_GLOBAL)
		return 0;
	/* Each CPU has an idle task of its own, though all have the id 0. */
	return mode == DT_TASK && event->tid ? (u64)event->tid << 32 : event->cpu;
}

/* Returns false if an event that was lost may lie within *@dt_ns. */
static bool measure(struct timeline *timeline, const struct event *event, u64 *dt_ns)
{
	struct track *track = get_track(timeline, key_of(timeline->dt_mode, event));
	bool broken = timeline->dt_mode == DT_CPU ? track->broken :
						    track->last_ns < timeline->loss_until_ns;

	*dt_ns = track->begun ? sub_sat(event->time_ns, track->last_ns) : 0;
	*track = (struct track){ .key = track->key, .last_ns = event->time_ns, .begun = true };
	return !broken;
}

static void put_field(FILE *out, enum timeline_field field, const struct cell *cell)
{
	switch (field) {
	case FIELD_COMM:
		funcprof_put_padded(out, cell->text ?: "?", 16);
		break;
	case FIELD_PID:
	case FIELD_TID:
		fprintf(out, cell->missing ? "      ?" : "%7llu", cell->number);
		break;
	case FIELD_CPU:
		fprintf(out, "[%03llu]", cell->number);
		break;
	case FIELD_TIME:
		funcprof_put_seconds(out, cell->number, 5);
		putc(':', out);
		break;
	case FIELD_DT:
		if (cell->missing)
			funcprof_put_padded(out, "?", strlen("00.000000000"));
		else
			funcprof_put_seconds(out, cell->number, 2);
		break;
	default:
		funcprof_put_padded(out, cell->text ?: "?", 0);
		fputs(field == FIELD_EVENT ? ":" : "", out);
	}
}

static void put_line(FILE *out, u32 fields, const struct cell *cells)
{
	const char *separator = "";

	for (int field = 0; field < FIELD_STACK; field++) {
		if (!(fields & BIT(field)))
			continue;
		fputs(separator, out);
		put_field(out, field, &cells[field]);
		separator = " ";
	}
	putc('\n', out);
}

static void print_event(const struct timeline *timeline, const struct event *event, struct cell dt)
{
	char *stack __free(free) = funcprof_strings_join(&event->stack, ";"), ip[32];
	const struct stream *stream = &timeline->stream;
	const struct cell cells[NR_FIELDS] = {
		[FIELD_COMM] = { .text = event->comm },
		[FIELD_PID] = { .number = event->pid, .missing = event->tid && !event->pid },
		[FIELD_TID] = { .number = event->tid },
		[FIELD_CPU] = { .number = event->cpu },
		[FIELD_TIME] = { .number = event->time_ns },
		[FIELD_DT] = dt,
		[FIELD_EVENT] = { .text = event->name },
		[FIELD_TRACE] = { .text = event->text },
		[FIELD_IP] = { .text = event->ip ? ip : NULL },
		[FIELD_SYM] = { .text = event->sym },
		[FIELD_STACK] = { .text = *stack ? stack : NULL },
	};

	snprintf(ip, sizeof(ip), "%llx", event->ip);
	if (stream->format == FORMAT_TABLE) {
		put_line(stream->out, timeline->fields, cells);
		funcprof_put_stack(stream->out, &event->stack);
	} else {
		funcprof_stream_row(stream, columns, cells, timeline->fields);
	}
}

static void on_event(void *data, const struct event *event)
{
	struct timeline *timeline = data;
	struct cell dt = {};

	dt.missing = !measure(timeline, event, &dt.number);
	if (dt.number >= timeline->min_dt_ns)
		print_event(timeline, event, dt);
}

static void on_loss(void *data, const struct loss *loss)
{
	struct timeline *timeline = data;

	if (timeline->dt_mode == DT_CPU)
		get_track(timeline, loss->cpu)->broken = true;
	timeline->loss_until_ns = max_u64(timeline->loss_until_ns, loss->until_ns);
	funcprof_stream_loss(&timeline->stream, loss);
}

struct event_sink funcprof_timeline_begin(struct timeline *timeline)
{
	funcprof_stream_row(&timeline->stream, columns, NULL, timeline->fields);
	return (struct event_sink){ on_event, on_loss, timeline };
}

void funcprof_timeline_free(struct timeline *timeline)
{
	tdestroy(timeline->tracks, free);
}
