/* SPDX-License-Identifier: GPL-2.0 */
/* The table of functions, for report and top. Its columns are also its sort keys. */
#ifndef FUNCPROF_FUNCTIONS_H
#define FUNCPROF_FUNCTIONS_H

#include "profile/pattern.h"
#include "view/table.h"

/* The columns besides the metrics, numbered after them. */
enum {
	COL_FUNCTION = NR_METRICS, COL_MODULE, COL_OFFSET, COL_CPU, COL_SOURCE, COL_HITS_PERCENT,
	COL_TOTAL_PERCENT, COL_SELF_PERCENT, COL_INTERVAL, NR_KEYS
};

struct keys {
	int items[NR_KEYS];
	size_t count;
};

bool funcprof_has_key(const struct keys *keys, int key);
/* NULL-ended, by key. */
const char *const *funcprof_key_names(void);
/* Adds the keys in a list such as "self,hits"; "_ns" may be left off. */
int funcprof_parse_keys(const char *option, const char *list, struct keys *keys);

/* What the user asked for; all zero is the default. */
struct function_view {
	enum format format;
	struct filter filter;
	struct keys sort, columns;
	bool reverse, per_cpu, by_module, srcline;
	u64 top;			/* rows at most */
	u64 interval;			/* its number, for top */
	const char *search;		/* only names that contain this */
};

struct function_row {
	const struct function *function;
	const u64 *value;
	u32 cpu;
};

struct function_table {
	struct table table;
	struct function_row *rows;
	size_t nr_matching;		/* before view->top */
	struct keys keys, sort;		/* in use */

	/* private */
	const struct function_view *view;
	const struct profile *profile;
	struct profile *modules;
	struct column columns[NR_KEYS];
	u64 sums[NR_METRICS];
	bool timed;
	char *text;
};

/* Free it after an error too. */
int funcprof_function_table(struct function_table *table, const struct profile *profile,
			    const struct function_view *view);
void funcprof_function_table_free(struct function_table *table);
/* On stdout, with the legend of its marks. */
void funcprof_function_table_print(const struct function_table *table);

#endif
