// SPDX-License-Identifier: GPL-2.0
/* funcprof slow: print each call that takes too long. */
#include "cmd/slow-tree.h"
#include "view/slow.h"

#define DEFAULT_THRESHOLD_NS (10 * NSEC_PER_MSEC)

struct slow {
	struct live live;
	struct tree_options tree;
};

static error_t parse(int key, char *arg __maybe_unused, struct argp_state *state)
{
	struct slow *slow = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &slow->live;
		state->child_inputs[1] = &slow->tree;
		return 0;
	case 's':
		slow->live.request.details |= DETAIL_STACK;
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "stack", 's', NULL, 0, "Show each call's stack", 0 },
		{ "stacks", 0, NULL, OPTION_ALIAS, NULL, 0 },
		{}
	},
	.parser = parse,
	.args_doc = "[-- COMMAND [ARG...]]",
	.doc = "Print each call that takes 10ms, or -t, or longer, as it returns.\vExamples:\n"
	       "  funcprof slow -f 'vfs_*' -t 5ms\n"
	       "  funcprof slow -m ext4 -t 500us --stack -- sync\n"
	       "  funcprof slow --tree -f tcp_sendmsg -t 500us\n"
	       "  funcprof slow -f do_fsync -t 100ms --freeze",
	.children = (const struct argp_child[]){
		{ .argp = &funcprof_live_argp }, { .argp = &funcprof_tree_argp }, {}
	},
};

static int watch(struct live *live)
{
	struct slow_view view = { { stdout, live->format }, live->request.details & DETAIL_STACK };
	struct events *events = funcprof_live_prepare(live);
	struct event_sink sink;

	if (!events)
		return -1;
	sink = funcprof_slow_view_begin(&view);
	return funcprof_live_run(live, events, &sink);
}

static int run(int argc, char **argv)
{
	struct slow slow = { .live.threshold_ns = DEFAULT_THRESHOLD_NS };
	int result = funcprof_parse_args(&argp, argc, argv, &slow);

	if (!result)
		result = slow.tree.wanted ? funcprof_slow_trees(&slow.live, &slow.tree) :
					    watch(&slow.live);
	return funcprof_live_finish(&slow.live, result);
}

FUNCPROF_VERB(slow, "Print each call that takes too long, live", &argp, run, NULL);
