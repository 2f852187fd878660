// SPDX-License-Identifier: GPL-2.0
/* Collecting trace events in a tracefs instance of our own. */
#include <stdlib.h>
#include <unistd.h>

#include "capture/changes.h"
#include "capture/decode.h"
#include "capture/profiler.h"
#include "capture/ring.h"

/* How long a CPU may take from stamping an event to committing it, without upsetting the order. */
#define COMMIT_NS (20 * NSEC_PER_MSEC)

struct events {
	struct tracefs_instance *instance;
	char folder[64];		/* of the instance */
	struct decoder decoder;
	struct ring *ring;
	const struct event_sink *sink;
	const struct strings *tids;	/* the request's */
};

static int set(const struct events *events, const char *file, const char *text)
{
	char *path __free(free) = funcprof_asprintf("%s/%s", events->folder, file);

	return funcprof_tracefs_append(path, text);
}

void funcprof_events_close(struct events *events)
{
	if (!events)
		return;
	funcprof_ring_close(events->ring);
	funcprof_decoder_free(&events->decoder);
	tracefs_instance_free(events->instance);
	free(events);
}

static int create_instance(struct events *events)
{
	char *name __free(free) = funcprof_tracefs_make_instance();

	if (!name)
		return -1;
	snprintf(events->folder, sizeof(events->folder), "instances/%s", name);
	tracefs_set_tracing_dir((char *)funcprof_tracefs_path());
	events->instance = tracefs_instance_create(name);
	if (!events->instance)
		funcprof_tracefs_fail("open", name);
	return events->instance ? 0 : -1;
}

/* The kernel takes words of 32 bits, the highest first, and no more than it has CPUs for. */
static int set_cpus(const struct events *events, const char *list)
{
	char *mask __free(free) = NULL;
	bool cpus[PROFILE_MAX_CPUS] = {};
	struct strings words __free(strings) = {};
	int result;

	if (funcprof_parse_cpus(list, cpus))
		return -1;
	for (int base = PROFILE_MAX_CPUS - 32; base >= 0; base -= 32) {
		u32 word = 0;

		for (int bit = 0; bit < 32; bit++)
			word |= cpus[base + bit] ? BIT(bit) : 0;
		if (word || words.count)
			funcprof_strings_addf(&words, "%08x", word);
	}
	mask = funcprof_strings_join(&words, ",");
	result = set(events, "tracing_cpumask", mask);
	if (result)
		funcprof_note("-C %s: choose from the CPUs that this machine has", list);
	return result;
}

/* Linux waits for a worker on each CPU whose buffer it resizes, so only those in use are. */
static int set_size(const struct events *events, const struct event_request *request)
{
	bool cpus[PROFILE_MAX_CPUS] = {};
	char size[32], file[64];
	int result;

	snprintf(size, sizeof(size), "%llu", request->buffer_kb);
	if (!request->cpus)
		return set(events, "buffer_size_kb", size);
	result = funcprof_parse_cpus(request->cpus, cpus);
	for (int cpu = 0; cpu < PROFILE_MAX_CPUS && !result; cpu++) {
		if (!cpus[cpu])
			continue;
		snprintf(file, sizeof(file), "per_cpu/cpu%d/buffer_size_kb", cpu);
		if (tracefs_file_exists(events->instance, file))
			result = set(events, file, size);
	}
	return result;
}

static int set_list(const struct events *events, const char *file, const struct strings *list)
{
	char *text __free(free) = funcprof_strings_join(list, " ");

	return list->count ? set(events, file, text) : 0;
}

/* A run that freezes the top level's buffer stamps its events as that does, if it is in ns. */
static const char *choose_clock(const struct event_request *request)
{
	char *text __free(free) = NULL, chosen[16];
	static const char *const clocks[] = {
		"local", "global", "perf", "mono_raw", "boot", "tai"
	};

	if (request->stop_at_slow_call)
		text = funcprof_tracefs_read("trace_clock");
	for (size_t i = 0; i < ARRAY_SIZE(clocks) && text; i++) {
		snprintf(chosen, sizeof(chosen), "[%s]", clocks[i]);
		if (strstr(text, chosen))
			return clocks[i];
	}
	if (text && !strstr(text, "[mono]"))
		funcprof_note("trace_clock counts no nanoseconds, so its time stamps are not ours");
	return "mono";
}

/* After a refusal, the @file holds the expression, a mark under the fault, and the reason. */
static void explain_filter(const struct events *events, const char *file)
{
	char *text __free(free) = tracefs_instance_file_read(events->instance, file, NULL);

	if (text && strstr(text, "parse_error"))
		funcprof_note("in this filter:\n%.*s", (int)strlen(text) - 1, text);
}

static int set_filters(const struct events *events, const struct pairs *filters)
{
	for (size_t i = 0; i < filters->count; i++) {
		char *folder __free(free) = funcprof_asprintf("events/%s", filters->items[i].key);
		char *file __free(free) = NULL;

		*strchrnul(folder, ':') = '/';
		file = funcprof_asprintf("%s/filter", folder);
		if (!set(events, file, filters->items[i].value))
			continue;
		explain_filter(events, file);
		funcprof_note("%s/%s/format lists the fields", funcprof_tracefs_path(), folder);
		return -1;
	}
	return 0;
}

static int configure(const struct events *events, const struct event_request *request)
{
	/* An instance starts with the top level's options, so each that matters is set. */
	const char *const settings[][2] = {
		{ "tracing_on", "0" },
		{ "trace_clock", choose_clock(request) },
		/* Only then does the kernel mark where events are missing. */
		{ "trace_options", "overwrite" },
		{ "trace_options", events->decoder.tasks.saved ? "record-cmd" : "norecord-cmd" },
		{ "trace_options", "nouserstacktrace" },
		{ "trace_options", request->details & DETAIL_PID ?
				   "record-tgid" : "norecord-tgid" },
		{ "trace_options", request->tids.count ? "event-fork" : NULL },
		{ "trace_options", request->details & (DETAIL_PLACE | DETAIL_STACK) ?
				   "stacktrace" : "nostacktrace" },
		{ "events/funcprof/slow_call/trigger",
		  request->stop_at_slow_call ? "traceoff" : NULL },
		{ "set_event", request->details & DETAIL_RENAMES ?
			       "task:task_newtask task:task_rename" : NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (settings[i][1] && set(events, settings[i][0], settings[i][1]))
			return -1;
	if ((request->cpus && set_cpus(events, request->cpus)) ||
	    (request->buffer_kb && set_size(events, request)))
		return -1;
	return set_filters(events, &request->filters) ?:
	       set_list(events, "set_event_pid", &request->tids) ?:
	       set_list(events, "set_event", &request->names);
}

struct events *funcprof_events_open(const struct event_request *request)
{
	struct events *events = funcprof_calloc(1, sizeof(*events));
	int result = funcprof_decoder_init(&events->decoder, request);

	/*
	 * To save names, ftrace tries at each task switch for a lock that all CPUs
	 * share. That is needed only where /proc and the renames do not tell them.
	 */
	events->decoder.tasks.saved = request->details & DETAIL_COMM &&
				      !(request->details & DETAIL_RENAMES &&
					funcprof_in_initial_pid_namespace());
	events->tids = &request->tids;
	if (!result && !create_instance(events) && !configure(events, request))
		events->ring = funcprof_ring_open(events->instance, events->decoder.tep);
	if (events->ring)
		return events;
	funcprof_events_close(events);
	return NULL;
}

int funcprof_events_start(struct events *events)
{
	if (events->decoder.details & DETAIL_COMM && !events->decoder.tasks.saved)
		funcprof_task_names_learn(&events->decoder.tasks, events->tids);
	return set(events, "tracing_on", "1");
}

static void on_record(void *data, struct tep_record *record, struct tep_record *stack)
{
	struct events *events = data;

	funcprof_decode(&events->decoder, record, stack, events->sink);
}

static void on_loss(void *data, const struct loss *loss)
{
	struct events *events = data;

	events->decoder.tasks.losses++;
	if (events->sink->loss)
		events->sink->loss(events->sink->data, loss);
}

static int read_until(struct events *events, u64 until_ns, const struct event_sink *sink)
{
	const struct ring_reader reader = { on_record, on_loss, events };

	events->sink = sink;
	funcprof_decoder_refresh(&events->decoder);
	return funcprof_ring_read(events->ring, until_ns, &reader);
}

int funcprof_events_read(struct events *events, const struct event_sink *sink)
{
	return read_until(events, sub_sat(funcprof_ring_now(events->ring), COMMIT_NS), sink);
}

int funcprof_events_finish(struct events *events, const struct event_sink *sink, u64 *lost)
{
	if (set(events, "tracing_on", "0") || read_until(events, U64_MAX, sink))
		return -1;
	*lost = funcprof_ring_lost(events->ring);
	return 0;
}
