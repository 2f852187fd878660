// SPDX-License-Identifier: GPL-2.0
/* funcprof trace: print trace events in time order, with the time between them. */
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "capture/tracefs.h"
#include "cmd/live.h"
#include "view/timeline.h"

struct trace {
	struct live live;
	struct strings patterns;
	size_t first_of_last;		/* where those of the last -e begin */
	struct pairs filters;		/* by pattern */
	struct timeline timeline;
	bool follow;
};

enum { OPTION_DT = OPTION_LONG_ONLY, OPTION_MIN_DT, OPTION_FOLLOW, OPTION_FILTER };

/* Whether any option is of use only to the profiler. */
static bool needs_profiler(const struct live *live)
{
	struct profiler rest = live->profiler;

	rest.workload = (struct workload){};
	rest.cpus = NULL;
	return funcprof_profiler_is_custom(&rest) || live->request.stop_at_slow_call;
}

static int check_options(struct trace *trace)
{
	struct live *live = &trace->live;
	struct profiler *profiler = &live->profiler;
	u32 fields = trace->timeline.fields;

	if (!trace->patterns.count && !live->threshold_ns)
		return funcprof_error("name some events, such as -e sched:sched_switch");
	if (!live->threshold_ns && needs_profiler(live))
		return funcprof_error("-f, --cgroup, --freeze and the like are for slow calls; %s",
				      "add -t TIME");
	if (trace->follow && (!profiler->workload.command || profiler->all_tasks ||
			      profiler->workload.nr_pids || profiler->cgroup))
		return funcprof_error("--follow needs a command, and no -a, -p or --cgroup");

	live->filter_tasks = trace->follow || profiler->workload.nr_pids;
	profiler->all_tasks = !live->filter_tasks && !profiler->cgroup;
	live->request.cpus = profiler->cpus;
	live->request.details = (fields & BIT(FIELD_PID) ? DETAIL_PID : 0) |
				(fields & BIT(FIELD_COMM) ? DETAIL_COMM : 0) |
				(fields & BIT(FIELD_TRACE) ? DETAIL_TEXT : 0) |
				(fields & (BIT(FIELD_IP) | BIT(FIELD_SYM)) ? DETAIL_PLACE : 0) |
				(fields & BIT(FIELD_STACK) ? DETAIL_STACK : 0);
	/* A task may get its name on a CPU that is not watched. */
	if (fields & BIT(FIELD_COMM) && !profiler->cpus)
		live->request.details |= DETAIL_RENAMES;
	return 0;
}

/* An event that is given two filters must pass either. */
static void add_filter(struct pairs *filters, const char *key, const char *filter)
{
	const char *other = funcprof_get(filters, key);

	if (other)
		funcprof_set(filters, key, "(%s) || (%s)", other, filter);
	else
		funcprof_set(filters, key, "%s", filter);
}

static int parse_filter(struct trace *trace, const char *filter)
{
	if (trace->first_of_last == trace->patterns.count)
		return funcprof_error("a filter goes after its event: %s",
				      "-e sched_switch --filter 'prev_pid == 1'");
	if (!filter[strspn(filter, " \t")])
		return funcprof_error("the filter is empty; give one such as 'prev_pid == 1'");
	for (size_t i = trace->first_of_last; i < trace->patterns.count; i++)
		add_filter(&trace->filters, trace->patterns.items[i], filter);
	return 0;
}

static int parse_events(struct trace *trace, const char *text)
{
	char *names __free(free) = funcprof_strdup(text);
	char *condition = strstr(names, " if ");

	if (condition)
		*condition = '\0';
	trace->first_of_last = trace->patterns.count;
	funcprof_strings_split(&trace->patterns, names, ", \t\n");
	return condition ? parse_filter(trace, condition + strlen(" if ")) : 0;
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct trace *trace = state->input;
	int mode;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &trace->live;
		return 0;
	case 'e':
		return parse_events(trace, arg);
	case OPTION_FILTER:
		return parse_filter(trace, arg);
	case 'F':
		return funcprof_parse_fields(arg, &trace->timeline.fields);
	case OPTION_DT:
		mode = funcprof_choose("--dt", arg, funcprof_dt_names);
		if (mode < 0)
			return -1;
		trace->timeline.dt_mode = mode;
		return 0;
	case OPTION_MIN_DT:
		return funcprof_parse_duration("--min-dt", arg, NSEC_PER_USEC,
					       &trace->timeline.min_dt_ns);
	case OPTION_FOLLOW:
		trace->follow = true;
		return 0;
	case ARGP_KEY_SUCCESS:
		return check_options(trace);
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "event", 'e', "EVENT,...", 0, "These events: sched:sched_switch, 'irq:*'", 0 },
		{ "filter", OPTION_FILTER, "EXPRESSION", 0,
		  "Of the last -e, only those that match; or write -e 'EVENT if EXPRESSION'", 0 },
		{ "fields", 'F', "FIELD,...", 0,
		  "Of comm, pid, tid, cpu, time, dt, event, trace, ip, sym and stack; or +ip,-cpu",
		  0 },
		{ "dt", OPTION_DT, "cpu|task|global", 0,
		  "Which earlier event dt is measured from (cpu)", 0 },
		{ "min-dt", OPTION_MIN_DT, "TIME", 0, "Only the events after so long a gap", 0 },
		{ "follow", OPTION_FOLLOW, NULL, 0, "Only COMMAND and its children", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "[-- COMMAND [ARG...]]",
	.doc = "Print all tasks' trace events in time order, and with -t, slow calls.\vExamples:\n"
	       "  funcprof trace -e net:netif_receive_skb,sched:sched_switch -- ping -c1 localhost\n"
	       "  funcprof trace -e irq:softirq_entry -F cpu,time,dt,trace --min-dt 2ms\n"
	       "  funcprof trace -e 'block:*' -f 'vfs_*' -t 5ms",
	.children = (const struct argp_child[]){ { .argp = &funcprof_live_argp }, {} },
};

static int choose_filters(struct trace *trace)
{
	for (size_t i = 0; i < trace->filters.count; i++) {
		const struct pair *filter = &trace->filters.items[i];
		struct strings names __free(strings) = {};

		if (funcprof_match_events(filter->key, &names))
			return -1;
		for (size_t j = 0; j < names.count; j++)
			add_filter(&trace->live.request.filters, names.items[j], filter->value);
	}
	/* Names are learnt from these two events, if none of them is missing. */
	if (funcprof_get(&trace->live.request.filters, "task:task_rename") ||
	    funcprof_get(&trace->live.request.filters, "task:task_newtask"))
		trace->live.request.details &= ~DETAIL_RENAMES;
	return 0;
}

static int choose_events(struct trace *trace)
{
	struct strings *names = &trace->live.request.names;

	if (funcprof_tracefs_open(true))
		return -1;
	for (size_t i = 0; i < trace->patterns.count; i++)
		if (funcprof_match_events(trace->patterns.items[i], names))
			return -1;
	for (size_t i = 0; i < names->count && !trace->live.threshold_ns; i++)
		if (!strcmp(names->items[i], SLOW_CALL_EVENT) &&
		    funcprof_tracefs_is("funcprof/slow_threshold", "0"))
			funcprof_warn("%s fires only with a threshold; add -t TIME",
				      SLOW_CALL_EVENT);
	return choose_filters(trace);
}

static int watch(struct trace *trace)
{
	struct events *events = choose_events(trace) ? NULL : funcprof_live_prepare(&trace->live);
	struct event_sink sink;

	if (!events)
		return -1;
	trace->timeline.stream = (struct stream){ stdout, trace->live.format };
	sink = funcprof_timeline_begin(&trace->timeline);
	return funcprof_live_run(&trace->live, events, &sink);
}

static int run(int argc, char **argv)
{
	struct trace trace = { .timeline.fields = DEFAULT_FIELDS };
	int result = funcprof_parse_args(&argp, argc, argv, &trace) ?: watch(&trace);

	funcprof_timeline_free(&trace.timeline);
	funcprof_strings_free(&trace.patterns);
	funcprof_pairs_free(&trace.filters);
	return funcprof_live_finish(&trace.live, result);
}

static const char *const *values(const char *option)
{
	return strcmp(option, "fields") ? NULL : funcprof_field_names;
}

FUNCPROF_VERB(trace, "Print trace events in time order, with the time between them",
	      &argp, run, values);
