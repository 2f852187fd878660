/* SPDX-License-Identifier: GPL-2.0 */
/* funcprof slow --tree: print what ran inside each slow call. */
#ifndef FUNCPROF_SLOW_TREE_H
#define FUNCPROF_SLOW_TREE_H

#include "cmd/live.h"

struct tree_options {
	bool wanted;
	const char *input, *output;
	u64 calls, fold_ns;
};

/* Its input is a struct tree_options *. */
extern const struct argp funcprof_tree_argp;

/* The verb, once its options are parsed. Call funcprof_live_finish() later. */
int funcprof_slow_trees(struct live *live, const struct tree_options *options);

#endif
