// SPDX-License-Identifier: GPL-2.0
/* funcprof record --slow: save the slow calls with the profile. */
#include "base/units.h"
#include "capture/trees.h"
#include "cmd/live.h"
#include "collectors/collectors.h"
#include "view/slow.h"

enum { OPTION_SLOW = 0x1580, OPTION_SLOW_STACK, OPTION_SLOW_BUFFER, OPTION_SLOW_TREE };

static u64 threshold_ns, tree_calls;
static struct event_request request;
static struct events *events;

static error_t parse(int key, char *arg, struct argp_state *state __maybe_unused)
{
	switch (key) {
	case OPTION_SLOW:
		return funcprof_parse_threshold("--slow", arg, &threshold_ns);
	case OPTION_SLOW_STACK:
		request.details |= DETAIL_STACK;
		return 0;
	case OPTION_SLOW_BUFFER:
		return funcprof_parse_number("--slow-buffer", arg, BUFFER_MIN_KB, BUFFER_MAX_KB,
					     &request.buffer_kb);
	case OPTION_SLOW_TREE:
		tree_calls = TREE_CALLS_DEFAULT;
		return !arg ? 0 :
		       funcprof_parse_number("--slow-tree", arg, 1, TREE_CALLS_MAX, &tree_calls);
	case ARGP_KEY_END:
		if (!threshold_ns && tree_calls)
			return funcprof_error("--slow-tree needs --slow TIME");
		if (!threshold_ns && (request.details || request.buffer_kb))
			return funcprof_error("--slow-stack and --slow-buffer need --slow TIME");
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "slow", OPTION_SLOW, "TIME", 0, "Also save each call that takes this long", 0 },
		{ "slow-stack", OPTION_SLOW_STACK, NULL, 0, "With its stack", 0 },
		{ "slow-buffer", OPTION_SLOW_BUFFER, "KB", 0, "Room for them, on each CPU", 0 },
		{ "slow-tree", OPTION_SLOW_TREE, "CALLS", OPTION_ARG_OPTIONAL,
		  "With all that ran inside it, if it is an outermost call; see -g", 0 },
		{}
	},
	.parser = parse,
};

static int start(void)
{
	if (!threshold_ns)
		return 0;
	if (funcprof_set_slow_threshold(threshold_ns) ||
	    (tree_calls && funcprof_set_tree_calls(tree_calls)))
		return -1;
	funcprof_strings_add(&request.names, SLOW_CALL_EVENT);
	events = funcprof_events_open(&request);
	funcprof_strings_free(&request.names);
	return events ? funcprof_events_start(events) : -1;
}

static int save_trees(struct profile *profile, const struct debug_options *options)
{
	struct debug *debug __free(debug) = funcprof_debug_open(options, profile, TARGET_PROFILE);

	if (!debug || funcprof_take_trees(profile, false))
		return -1;
	funcprof_type_trees(debug, profile);
	return funcprof_note_lost_trees(profile);
}

static int save(struct profile *profile, const struct debug_options *debug_options)
{
	struct slow_list list = { .stacks = request.details & DETAIL_STACK };
	const struct event_sink sink = funcprof_slow_list_begin(&list);
	u64 lost = 0;
	int result;

	if (!events) {
		if (threshold_ns)
			funcprof_warn("a snapshot has no slow calls: the kernel does not keep them");
		return 0;
	}
	result = funcprof_events_finish(events, &sink, &lost);
	funcprof_set_section(profile, SLOW_SECTION, funcprof_slow_list_end(&list));
	funcprof_set(&profile->settings, SLOW_SETTING, "%llu", threshold_ns);
	/* A stack is a record of its own. */
	funcprof_set(&profile->status, "lost_slow_calls", "%llu",
		     request.details & DETAIL_STACK ? (lost + 1) / 2 : lost);
	return result ?: tree_calls ? save_trees(profile, debug_options) : 0;
}

static void close_events(void)
{
	funcprof_events_close(events);
	events = NULL;
}

static const struct collector slow_calls = { &argp, start, save, NULL, close_events };

FUNCPROF_COLLECTOR(slow_calls);
