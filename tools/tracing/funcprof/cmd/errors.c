// SPDX-License-Identifier: GPL-2.0
/* funcprof errors: for each system call that failed, where its errno began. */
#include <string.h>

#include "base/units.h"
#include "capture/changes.h"
#include "capture/collector.h"
#include "cmd/capture.h"
#include "view/collected.h"
#include "view/summary.h"

struct errors {
	struct profiler profiler;
	const char *input, *output;
	struct strings errnos, syscalls;
	struct row_view view;
	enum format format;
};

enum { OPTION_TOP = OPTION_LONG_ONLY };

/* @word is a name in any case, or a number with or without its minus. */
static int add_errno(struct strings *errnos, const char *word)
{
	char *hint __free(free) = NULL;
	struct suggestions near = { .wanted = word };
	u64 number = 0;

	funcprof_scan_u64(word + (*word == '-'), &number);
	for (int error = 1; error <= MAX_ERRNO; error++) {
		const char *name = strerrorname_np(error);

		if (name && (number == (u64)error || !strcasecmp(name, word + (*word == '-')))) {
			funcprof_strings_add(errnos, name);
			return 0;
		}
		if (name)
			funcprof_suggest(&near, name);
	}
	hint = funcprof_suggestions_text(&near);
	return funcprof_error("--errno: there is no '%s'%s", word, *hint ? hint : "; try ENOENT");
}

static int parse_errnos(struct strings *errnos, const char *text)
{
	struct strings words __free(strings) = {};

	if (funcprof_parse_patterns("--errno", text, &words))
		return -1;
	for (size_t i = 0; i < words.count; i++)
		if (add_errno(errnos, words.items[i]))
			return -1;
	return 0;
}

static int check_options(struct errors *errors)
{
	struct profiler *profiler = &errors->profiler;

	profiler->workload.quiet_command = errors->format != FORMAT_TABLE;
	if (errors->input && (funcprof_profiler_is_custom(profiler) || profiler->all_tasks ||
			      profiler->workload.duration_ns))
		return funcprof_error("-i shows what was saved; %s",
				      "leave out the command and the options to measure");
	return errors->output ? funcprof_check_side_output(errors->output) : 0;
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct errors *errors = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &errors->profiler;
		state->child_inputs[1] = &errors->format;
		return 0;
	case 'e':
		return parse_errnos(&errors->errnos, arg);
	case 'S':
		return funcprof_parse_patterns("--syscall", arg, &errors->syscalls);
	case 'i':
		errors->input = arg;
		return 0;
	case 'o':
		errors->output = arg;
		return 0;
	case OPTION_TOP:
		return funcprof_parse_number("--top", arg, 0, U64_MAX, &errors->view.top);
	case ARGP_KEY_SUCCESS:
		return check_options(errors);
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "errno", 'e', "NAME,...", 0, "Only these errors: ENOENT, EINVAL, ...", 0 },
		{ "syscall", 'S', "NAME,...", 0, "Only these system calls: mount, openat, ...", 0 },
		{ "top", OPTION_TOP, "N", 0, "Only the first N rows", 0 },
		{ "input", 'i', "FILE", 0, "Show what was saved there, and measure nothing", 0 },
		{ "output", 'o', "FILE", 0, "Also save the profile there, with all errors", 0 },
		{}
	},
	.parser = parse,
	.args_doc = "[-- COMMAND [ARG...]]",
	.doc = "For each system call that fails, show where its error began.\n"
	       "Every call must be timed, so --count and --sample are refused.\vExamples:\n"
	       "  funcprof errors -- mount -t ext4 /dev/sdb1 /mnt\n"
	       "  funcprof errors --errno EINVAL --syscall ioctl -p 1234",
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_profiler_argp }, { .argp = &funcprof_format_argp }, {}
	},
};

/* A system call's function is named __ARCH_sys_NAME. */
static int check_syscall(const struct profile *available, const char *wanted)
{
	char *hint __free(free) = NULL;
	struct suggestions near = { .wanted = wanted };

	for (size_t i = 0; i < available->nr_functions; i++) {
		const char *name = strstr(available->functions[i]->name, "_sys_");

		if (!name || strncmp(available->functions[i]->name, "__", strlen("__")))
			continue;
		if (!strcmp(name + strlen("_sys_"), wanted))
			return 0;
		funcprof_suggest(&near, name + strlen("_sys_"));
	}
	hint = funcprof_suggestions_text(&near);
	return funcprof_error("--syscall: this kernel has no '%s'%s", wanted,
			      *hint ? hint : "; the names are as in events/syscalls/");
}

static int check_syscalls(struct errors *errors)
{
	struct selection *selection = &errors->profiler.selection;

	for (size_t i = 0; i < errors->syscalls.count; i++)
		if (funcprof_selection_load(selection) ||
		    check_syscall(selection->available, errors->syscalls.items[i]))
			return -1;
	return 0;
}

/* The collector starts first, so that the profiler measures what it costs. */
static struct profile *measure(struct errors *errors)
{
	struct profiler *profiler = &errors->profiler;
	struct workload *workload = &profiler->workload;
	struct profile *profile;

	if (funcprof_collector_find(&funcprof_errors) || funcprof_profiler_check(profiler) ||
	    check_syscalls(errors) || funcprof_profiler_prepare(profiler) ||
	    funcprof_collector_prepare(&funcprof_errors, &(struct pairs){}) ||
	    funcprof_collector_start(&funcprof_errors) || funcprof_profiler_start(profiler) ||
	    funcprof_workload_start(workload))
		return NULL;
	if (!workload->command && !workload->duration_ns)
		funcprof_note("watching; Ctrl-C stops");
	while (funcprof_workload_wait(workload, 0, -1) != WAKE_END)
		;
	if (funcprof_profiler_stop(profiler) || funcprof_collector_stop(&funcprof_errors))
		return NULL;

	profile = funcprof_snapshot(profiler, errors->output ? SNAPSHOT_ALL : SNAPSHOT_BRIEF);
	if (profile && !funcprof_collector_read(&funcprof_errors, profile))
		return profile;
	funcprof_profile_free(profile);
	return NULL;
}

static bool is_wanted(const struct strings *list, const char *text)
{
	return !list->count || funcprof_strings_has(list, text);
}

static void keep_wanted(const struct errors *errors, struct profile *profile)
{
	const struct section *section = funcprof_part(profile, &funcprof_errors, "origins");
	const struct rows *rows = section ? &section->rows : NULL;
	u64 left_out = 0;
	char *text = NULL;
	FILE *out;

	if (!rows || !rows->nr_rows)
		return;
	out = funcprof_open_text(&text, NULL);
	funcprof_put_line(out, rows, 0);
	for (size_t row = 0; row < rows->nr_rows; row++) {
		if (is_wanted(&errors->errnos, funcprof_rows_text(rows, row, "errno")) &&
		    is_wanted(&errors->syscalls, funcprof_rows_text(rows, row, "syscall")))
			funcprof_put_line(out, rows, row + 1);
		else
			left_out = add_sat(left_out, funcprof_rows_number(rows, row, "count"));
	}
	fclose(out);
	funcprof_set_section(profile, section->name, text);
	if (left_out)
		funcprof_note("--errno and --syscall leave out %llu other failure%s", left_out,
			      left_out == 1 ? "" : "s");
}

static int show(struct errors *errors)
{
	struct profile *profile __free(profile) = errors->input ? funcprof_load_all(errors->input) :
								  measure(errors);
	/* Before the pager, which can stay for long. */
	int result = funcprof_tracefs_restore();

	if (!profile)
		return -1;
	if (errors->output)
		result |= funcprof_save(profile, errors->output);
	funcprof_warn_of_losses(profile);
	keep_wanted(errors, profile);
	return funcprof_print_collected(profile, &funcprof_errors, &errors->view, errors->format) ?:
	       result;
}

static int run(int argc, char **argv)
{
	struct errors errors = {};
	int result = funcprof_parse_args(&argp, argc, argv, &errors) ?: show(&errors);

	funcprof_strings_free(&errors.errnos);
	funcprof_strings_free(&errors.syscalls);
	return funcprof_profiler_finish(&errors.profiler, result);
}

FUNCPROF_VERB(errors, "Show where the errors of failed system calls began", &argp, run, NULL);
