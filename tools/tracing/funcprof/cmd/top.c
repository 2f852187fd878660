// SPDX-License-Identifier: GPL-2.0
/* funcprof top: each interval's figures, as they come. */
#include <stdlib.h>
#include <unistd.h>

#include "base/units.h"
#include "capture/changes.h"
#include "cmd/capture.h"
#include "profile/stats.h"
#include "view/screen.h"
#include "view/summary.h"

#define MIN_INTERVAL_NS (10 * NSEC_PER_MSEC)
#define BATCH_ROWS 20

struct top {
	struct profiler profiler;
	struct function_view view;
	u64 interval_ns, iterations;
	bool batch;

	bool watching;			/* a profile that somebody else started */
	struct profile *last;
	u64 last_ns;
	struct screen *screen;		/* NULL in batch mode */
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct top *top = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &top->profiler;
		state->child_inputs[1] = &top->view;
		state->child_inputs[2] = &top->profiler;
		return 0;
	case 'I':
		if (funcprof_parse_duration("--interval", arg, NSEC_PER_USEC, &top->interval_ns))
			return -1;
		if (top->interval_ns < MIN_INTERVAL_NS)
			return funcprof_error("--interval: '%s' is under 10ms; try 2s or 500ms",
					      arg);
		return 0;
	case 'n':
		return funcprof_parse_number("-n", arg, 1, U64_MAX, &top->iterations);
	case 'b':
		top->batch = true;
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "interval", 'I', "TIME", 0, "The time between updates (1s)", 0 },
		{ "iterations", 'n', "N", 0, "Stop after N updates", 0 },
		{ "batch", 'b', NULL, 0, "Print each update, as is done for a pipe", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "[-- COMMAND [ARG...]]",
	.doc = "Show the functions that take the most time, anew for each interval.\n"
	       "Keys: < > sort, r reverse, / filter, Enter histogram, p pause, q quit.\vExamples:\n"
	       "  funcprof top\n"
	       "  funcprof top -f 'tcp_*' --sort hits -I 2s\n"
	       "  funcprof top -n 60 --format csv >minute.csv",
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_profiler_argp }, { .argp = &funcprof_view_argp },
		{ .argp = &funcprof_budget_argp }, {}
	},
};

static struct profile *read_profile(const struct top *top)
{
	return funcprof_snapshot(top->watching ? NULL : &top->profiler, SNAPSHOT_HISTOGRAMS);
}

static struct profile *next_interval(struct top *top)
{
	u64 now_ns = funcprof_now_ns();
	struct profile *now = read_profile(top), *interval;

	if (!now)
		return NULL;
	interval = funcprof_interval(top->last, now);
	if (interval->stock)
		funcprof_set(&interval->status, "duration_ns", "%llu", now_ns - top->last_ns);
	funcprof_profile_free(top->last);
	top->last = now;
	top->last_ns = now_ns;
	return interval;
}

static int print_interval(const struct top *top, const struct profile *interval)
{
	struct function_table table;
	int result = funcprof_function_table(&table, interval, &top->view);

	if (!result) {
		table.table.continued = top->view.interval > 1;
		table.table.one_line = true;
		table.table.head = funcprof_summary_json(interval);
		json_object_set_new(table.table.head, "interval", json_integer(top->view.interval));
		if (table.table.continued && top->view.format == FORMAT_TABLE)
			putchar('\n');
		funcprof_print_summary(interval, top->view.format);
		funcprof_function_table_print(&table);
		fflush(stdout);
	}
	funcprof_function_table_free(&table);
	return result;
}

static int update(struct top *top)
{
	struct profile *interval = next_interval(top);
	int result;

	if (!interval)
		return -1;
	top->view.interval++;
	if (top->screen) {
		funcprof_screen_update(top->screen, interval);
		return 0;
	}
	result = print_interval(top, interval);
	funcprof_profile_free(interval);
	return result;
}

static int loop(struct top *top)
{
	u64 due_ns = add_sat(top->last_ns, top->interval_ns);

	while (top->view.interval < top->iterations && !ferror(stdout)) {
		int wake = funcprof_profiler_wait(&top->profiler, due_ns,
						  top->screen ? STDIN_FILENO : -1);

		if (wake < 0)
			return -1;
		if (wake == WAKE_END)
			return top->screen ? 0 : update(top);
		if (wake == WAKE_INPUT && !funcprof_screen_keys(top->screen))
			break;
		if (wake == WAKE_RESIZE && top->screen)
			funcprof_screen_resize(top->screen);
		if (funcprof_now_ns() < due_ns)
			continue;
		if (update(top))
			return -1;
		/* Keep the beat, unless reading takes so long that we would never rest. */
		due_ns = max_u64(add_sat(due_ns, top->interval_ns),
				 add_sat(funcprof_now_ns(), top->interval_ns / 2));
	}
	return 0;
}

/* Refuses a column that intervals lack, before the screen hides the message. */
static int check_view(struct top *top)
{
	struct profile *empty __free(profile) = funcprof_interval(top->last, top->last);
	struct function_table table;
	int result;

	free(empty->name);
	empty->name = funcprof_strdup("an interval");
	if (!top->view.sort.count && !top->profiler.count && funcprof_has(empty, METRIC_SELF) &&
	    funcprof_is_timed(empty))
		top->view.sort = (struct keys){ { METRIC_SELF }, 1 };
	result = funcprof_function_table(&table, empty, &top->view);
	funcprof_function_table_free(&table);
	return result;
}

static int start(struct top *top)
{
	struct profiler *profiler = &top->profiler;

	if (funcprof_profiler_check(profiler))
		return -1;
	top->watching = funcprof_tracefs_is(PROFILER_SWITCH, "1") &&
			!funcprof_profiler_is_custom(profiler);
	if (top->watching) {
		funcprof_warn_of_killed_runs();
		funcprof_note("watching the profile that is already running");
	}
	if (top->watching ? funcprof_workload_prepare(&profiler->workload) :
	    funcprof_profiler_prepare(profiler) || funcprof_profiler_start(profiler))
		return -1;
	top->last_ns = funcprof_now_ns();
	top->last = read_profile(top);
	return top->last ? check_view(top) ?: funcprof_workload_start(&profiler->workload) : -1;
}

static int show(struct top *top)
{
	int result;

	top->batch |= top->view.format != FORMAT_TABLE || !isatty(STDOUT_FILENO) ||
		      !isatty(STDIN_FILENO);
	top->profiler.workload.quiet_command = top->view.format != FORMAT_TABLE;
	if (top->batch && top->view.format == FORMAT_TABLE && top->view.top == U64_MAX)
		top->view.top = BATCH_ROWS;
	if (start(top))
		return -1;
	if (top->batch)
		return loop(top);

	top->screen = funcprof_screen_open(&top->view);
	if (!top->screen)
		return -1;
	result = loop(top);
	funcprof_signals_end_run();
	funcprof_screen_close(top->screen);
	if (result)
		funcprof_note("%s", funcprof_last_error());
	return result;
}

static int run(int argc, char **argv)
{
	struct top top = {
		.interval_ns = NSEC_PER_SEC, .iterations = U64_MAX, .view.top = U64_MAX,
	};
	int result = funcprof_parse_args(&argp, argc, argv, &top) ?: show(&top);

	if (!result && top.last && !top.watching)
		funcprof_advise_on_cost(top.last);
	funcprof_profile_free(top.last);
	return funcprof_profiler_finish(&top.profiler, result);
}

FUNCPROF_VERB(top, "Watch the busiest functions, live", &argp, run, funcprof_key_values);
