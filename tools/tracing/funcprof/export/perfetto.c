// SPDX-License-Identifier: GPL-2.0
/* The trees of slow calls as a timeline, in the JSON of the Trace Event format. */
#include <string.h>

#include "base/text.h"
#include "export/export.h"
#include "export/quote.h"
#include "profile/trees.h"

/* Interrupts have no task. They get a track for each CPU, beyond any thread id. */
#define FIRST_CPU_TRACK 10000000

static void put_text(FILE *out, const char *key, const char *cell)
{
	char *text __free(free) = funcprof_unescape(cell);

	fprintf(out, ",\"%s\":", key);
	funcprof_put_script_string(out, text);
}

/* The format's unit is the microsecond. */
static void put_time(FILE *out, const char *key, u64 ns)
{
	fprintf(out, ",\"%s\":%llu.%03llu", key, ns / NSEC_PER_USEC, ns % NSEC_PER_USEC);
}

static void begin_event(FILE *out, const struct step *root, char phase)
{
	u64 track = root->tid ?: FIRST_CPU_TRACK + root->cpu;

	fprintf(out, "{\"ph\":\"%c\",\"pid\":%llu,\"tid\":%llu", phase, track, track);
}

static void put_step(FILE *out, const struct step *root, const struct step *step)
{
	begin_event(out, root, 'X');
	put_time(out, "ts", add_sat(sub_sat(root->time_ns, root->duration_ns), step->start_ns));
	put_time(out, "dur", step->duration_ns);
	put_text(out, "name", step->function);
	put_text(out, "cat", strcmp(step->module, "-") ? step->module : "context");
	fprintf(out, ",\"args\":{\"sleep_ns\":%llu,\"runq_ns\":%llu", step->sleep_ns,
		step->runq_ns);
	if (strcmp(step->retval, "-"))
		put_text(out, "retval", step->retval);
	if (step == root) {
		fprintf(out, ",\"call\":%llu,\"missing\":%llu", root->call, root->missing);
		put_text(out, "arguments", root->arguments);
	}
	fputs("}}", out);
}

static void put_tree(FILE *out, const struct step *root)
{
	begin_event(out, root, 'M');
	fprintf(out, ",\"name\":\"thread_name\",\"args\":{\"cpu\":%llu", root->cpu);
	put_text(out, "name", root->comm);
	fputs("}}", out);
	for (const struct step *step = root; step < root + root->size; step++) {
		fputs(",\n", out);
		put_step(out, root, step);
	}
}

int funcprof_export_perfetto(const struct export *export, FILE *out)
{
	struct steps steps __free(steps) = {};

	if (funcprof_read_steps(&steps, export->profile))
		return -1;
	if (!steps.count)
		funcprof_note("the timeline is empty: no call was slow enough");
	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
	for (size_t i = 0; i < steps.count; i += steps.items[i].size) {
		fputs(i ? ",\n" : "\n", out);
		put_tree(out, &steps.items[i]);
	}
	fputs("\n]}\n", out);
	return 0;
}
