// SPDX-License-Identifier: GPL-2.0
/* What the verbs that print events as they come have in common. */
#include "base/units.h"
#include "capture/tracefs.h"
#include "cmd/live.h"
#include "profile/stats.h"
#include "view/summary.h"

/* Waking for every event would disturb what is being watched. */
#define POLL_NS (50 * NSEC_PER_MSEC)

enum { OPTION_FREEZE = 0x1500, OPTION_BUFFER_SIZE };

/* Passes events on, and notices the one that freezes the buffers. */
struct relay {
	const struct event_sink *sink;
	bool seen_slow_call;
};

int funcprof_parse_threshold(const char *option, const char *text, u64 *ns)
{
	if (funcprof_parse_duration(option, text, NSEC_PER_USEC, ns))
		return -1;
	return *ns ? 0 : funcprof_error("%s: the time must be above 0; 1ns takes all", option);
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct live *live = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &live->profiler;
		state->child_inputs[1] = &live->format;
		return 0;
	case 't':
		return funcprof_parse_threshold("-t", arg, &live->threshold_ns);
	case OPTION_FREEZE:
		live->request.stop_at_slow_call = true;
		return 0;
	case OPTION_BUFFER_SIZE:
		return funcprof_parse_number("--buffer-size", arg, BUFFER_MIN_KB, BUFFER_MAX_KB,
					     &live->request.buffer_kb);
	}
	return ARGP_ERR_UNKNOWN;
}

const struct argp funcprof_live_argp = {
	.options = (const struct argp_option[]){
		{ "threshold", 't', "TIME", 0, "Show the calls that take this long: 5ms", 0 },
		{ "freeze", OPTION_FREEZE, NULL, 0,
		  "End at the first slow call, and freeze the kernel's trace buffer there", 0 },
		{ "buffer-size", OPTION_BUFFER_SIZE, "KB", 0, "Room for events, on each CPU", 0 },
		{}
	},
	.parser = parse,
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_profiler_argp }, { .argp = &funcprof_format_argp }, {}
	},
};

static int choose_tasks(struct live *live)
{
	const struct workload *workload = &live->profiler.workload;
	struct strings *tids = &live->request.tids;

	if (!funcprof_in_initial_pid_namespace())
		return funcprof_error("ftrace does not know this container's process ids\n%s",
				      "Run this on the host, or for all tasks.");
	if (workload->nr_pids)
		funcprof_workload_threads(workload, tids);
	else
		funcprof_strings_addf(tids, "%d", workload->child);
	return tids->count ? 0 : funcprof_error("the process has ended");
}

static int prepare_slow_calls(struct live *live)
{
	return funcprof_profiler_check(&live->profiler) ?:
	       funcprof_profiler_prepare(&live->profiler) ?:
	       funcprof_set_slow_threshold(live->threshold_ns) ?:
	       funcprof_match_events(SLOW_CALL_EVENT, &live->request.names) ?:
	       live->request.stop_at_slow_call ? funcprof_arm_freeze() : 0;
}

struct events *funcprof_live_prepare(struct live *live)
{
	struct workload *workload = &live->profiler.workload;

	if (!live->threshold_ns)
		funcprof_warn_of_offline_cpus(live->request.cpus);
	workload->quiet_command = live->format != FORMAT_TABLE;
	if (live->threshold_ns ? prepare_slow_calls(live) : funcprof_workload_prepare(workload))
		return NULL;
	if (live->filter_tasks && choose_tasks(live))
		return NULL;
	live->request.child = workload->child;
	live->events = funcprof_events_open(&live->request);
	return live->events;
}

static void relay_event(void *data, const struct event *event)
{
	struct relay *relay = data;

	relay->seen_slow_call |= !!event->slow;
	relay->sink->event(relay->sink->data, event);
}

static void relay_loss(void *data, const struct loss *loss)
{
	const struct relay *relay = data;

	relay->sink->loss(relay->sink->data, loss);
}

/* A call that the profiler could not time may have been slow. */
static int stop_profiler(struct profiler *profiler)
{
	struct profile *profile __free(profile) = NULL;

	if (funcprof_profiler_stop(profiler))
		return -1;
	profile = funcprof_snapshot(profiler, SNAPSHOT_BRIEF);
	if (!profile)
		return -1;
	funcprof_warn_of_losses(profile);
	if (profiler->sample)
		funcprof_note("%llu of %llu calls were not timed; slow ones among them are missed",
			      funcprof_sum(profile, METRIC_UNTIMED),
			      funcprof_sum(profile, METRIC_HITS));
	funcprof_advise_on_cost(profile);
	return 0;
}

int funcprof_live_run(struct live *live, struct events *events, const struct event_sink *sink)
{
	struct workload *workload = &live->profiler.workload;
	bool freezes = live->request.stop_at_slow_call;
	struct relay relay = { .sink = sink };
	const struct event_sink relayed = { relay_event, relay_loss, &relay };
	u64 lost;

	/* The first slow call stops a frozen instance, so that must be running by then. */
	fflush(stdout);
	if ((freezes && funcprof_events_start(events)) ||
	    (live->threshold_ns && funcprof_profiler_start(&live->profiler)) ||
	    (!freezes && funcprof_events_start(events)) || funcprof_workload_start(workload))
		return -1;
	if (!workload->command && !workload->duration_ns)
		funcprof_note("watching; Ctrl-C stops");

	while (!(freezes && relay.seen_slow_call) && !fflush(stdout) &&
	       funcprof_workload_wait(workload, funcprof_now_ns() + POLL_NS, -1) != WAKE_END)
		if (funcprof_events_read(events, &relayed))
			return -1;

	funcprof_signals_end_run();
	if (funcprof_events_finish(events, &relayed, &lost) ||
	    (live->threshold_ns && stop_profiler(&live->profiler)))
		return -1;
	if (lost)
		funcprof_warn("%llu events were lost; ask for fewer, or raise --buffer-size", lost);
	if (freezes && funcprof_tracefs_is("tracing_on", "0"))
		funcprof_note("%s/trace is frozen at the slow call; %s", funcprof_tracefs_path(),
			      "writing 1 to tracing_on there resumes it");
	return 0;
}

int funcprof_live_finish(struct live *live, int result)
{
	funcprof_events_close(live->events);
	funcprof_strings_free(&live->request.names);
	funcprof_strings_free(&live->request.tids);
	funcprof_pairs_free(&live->request.filters);
	return funcprof_profiler_finish(&live->profiler, result);
}
