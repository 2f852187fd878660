// SPDX-License-Identifier: GPL-2.0
/* funcprof waits: where tasks were off the CPU, and who ended it. Also record's --waits. */
#include <string.h>

#include "capture/collector.h"
#include "capture/tracefs.h"
#include "cmd/waiting.h"

static const char *const sort_keys[] = {
	"total", "count", "avg", "min", "max", "p50", "p90", "p99", NULL
};

enum {
	OPTION_USER_STACKS = OPTION_LONG_ONLY,
	OPTION_RECORD_WAITS = 0x1680, OPTION_RECORD_USER_STACKS,
};

static error_t parse_waits(int key, char *arg __maybe_unused, struct argp_state *state)
{
	struct waiting *waiting = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = waiting;
		return 0;
	case OPTION_USER_STACKS:
		funcprof_set(&waiting->watch.settings, "user_stacks", "1");
		return 0;
	case 'o':
		waiting->watch.output = arg;
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp waits_argp = {
	.options = (const struct argp_option[]){
		{ "user-stacks", OPTION_USER_STACKS, NULL, 0,
		  "Add the waiter's own frames, as far as it has frame pointers", 0 },
		{ "output", 'o', "FILE", 0, "Also save the waits there, for export and diff", 0 },
		{}
	},
	.parser = parse_waits,
	.args_doc = "[-- COMMAND [ARG...]]",
	.doc = "Add up time off the CPU by task and stack, with who ended each wait.\vExamples:\n"
	       "  funcprof waits --user-stacks -- sqlite3 test.db 'insert into t values (1)'\n"
	       "  funcprof waits -p 1234 -d 10 --duration-filter 1ms\n"
	       "  funcprof waits -o waits.data -- make\n"
	       "  funcprof export -i waits.data --format flamegraph -o waits.svg",
	.children = (const struct argp_child[]){ { .argp = &funcprof_waiting_argp }, {} },
};

static int prepare(struct watch *watch)
{
	if (watch->workload.command && !((struct waiting *)watch)->all &&
	    !funcprof_has_tasks(&watch->settings))
		funcprof_add_command(watch);
	funcprof_settle_choice(&watch->settings, &funcprof_waits);
	return 0;
}

static void name_frames(struct profile *profile)
{
	funcprof_name_user_frames(profile, funcprof_part(profile, &funcprof_waits, "waits"));
}

static int present(struct watch *watch, struct profile *profile)
{
	return funcprof_print_collected(profile, &funcprof_waits, &((struct waiting *)watch)->view,
					watch->format);
}

static int run_waits(int argc, char **argv)
{
	struct waiting waiting = {
		.watch = {
			&funcprof_waits, .prepare = prepare, .complete = name_frames,
			.present = present,
		},
		.sort_keys = sort_keys,
	};

	return funcprof_watch(&waits_argp, argc, argv, &waiting.watch);
}

static const char *const *wait_values(const char *option)
{
	return strcmp(option, "sort") ? NULL : sort_keys;
}

FUNCPROF_VERB(waits, "Add up time off the CPU, and name who ended each wait", &waits_argp,
	      run_waits, wait_values);

static struct pairs recorded;
static bool recording;

static error_t parse_recorded(int key, char *arg, struct argp_state *state __maybe_unused)
{
	if (key != OPTION_RECORD_WAITS && key != OPTION_RECORD_USER_STACKS)
		return ARGP_ERR_UNKNOWN;
	recording = true;
	if (key == OPTION_RECORD_USER_STACKS)
		funcprof_set(&recorded, "user_stacks", "1");
	return arg ? funcprof_parse_duration_filter(&recorded, "--waits", arg) : 0;
}

static const struct argp recorded_argp = {
	.options = (const struct argp_option[]){
		{ "waits", OPTION_RECORD_WAITS, "TIME", OPTION_ARG_OPTIONAL,
		  "Also save the tasks' time off the CPU, leaving out shorter waits", 0 },
		{ "user-stacks", OPTION_RECORD_USER_STACKS, NULL, 0,
		  "As --waits, with each waiter's own frames", 0 },
		{}
	},
	.parser = parse_recorded,
};

/* The tasks are the profiler's, which has just been set up. */
static int take_over(const char *setting)
{
	char *file __free(free) = funcprof_asprintf("funcprof/%s", setting);
	char *text __free(free) = funcprof_tracefs_read(file);

	if (!text)
		return -1;
	funcprof_set(&recorded, setting, "%.*s", (int)strcspn(text, "\n"), text);
	return 0;
}

static int start_recorded(void)
{
	if (!recording)
		return 0;
	funcprof_settle_choice(&recorded, &funcprof_waits);
	return funcprof_collector_find(&funcprof_waits) ?: take_over("pids") ?:
	       take_over("cgroup") ?: funcprof_collector_prepare(&funcprof_waits, &recorded);
}

static int set_recorded_running(bool running)
{
	return !recording ? 0 : running ? funcprof_collector_start(&funcprof_waits) :
					  funcprof_collector_stop(&funcprof_waits);
}

static int save_recorded(struct profile *profile,
			 const struct debug_options *debug_options __maybe_unused)
{
	if (!recording)
		return 0;
	if (funcprof_collector_find(&funcprof_waits) ||
	    funcprof_collector_read(&funcprof_waits, profile))
		return -1;
	name_frames(profile);
	funcprof_warn_of_collector(profile, &funcprof_waits);
	return 0;
}

static const struct collector waits_collector = {
	&recorded_argp, start_recorded, save_recorded, set_recorded_running, NULL
};

FUNCPROF_COLLECTOR(waits_collector);
