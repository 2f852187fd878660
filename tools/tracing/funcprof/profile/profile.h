/* SPDX-License-Identifier: GPL-2.0 */
/* A profile in memory. The profile owns everything that it points to. */
#ifndef FUNCPROF_PROFILE_H
#define FUNCPROF_PROFILE_H

#include <stdio.h>

#include "profile/rows.h"

#define PROFILE_DEFAULT_FILE "funcprof.data"

/* The limits that funcprof-data(5) states. */
#define PROFILE_MAX_BYTES (1024U * 1024 * 1024)
#define PROFILE_MAX_LINE (64U * 1024)
#define PROFILE_MAX_FUNCTIONS 1000000
#define PROFILE_MAX_PATHS 10000000
#define PROFILE_MAX_DEPTH 2048
#define PROFILE_MAX_CPUS 8192
#define PROFILE_MAX_KEYS 16384
#define PROFILE_MAX_SECTIONS 256

/* A setting: how many tables of pasted text had nothing to say which CPU they are of. */
#define UNLABELLED_SETTING "unlabelled_cpus"

/* The numeric columns of funcprof/functions, in its order. */
enum metric {
	METRIC_HITS,
	METRIC_OPEN,
	METRIC_UNTIMED,
	METRIC_TOTAL,
	METRIC_SLEEP,
	METRIC_IRQ,
	METRIC_RUNQ,
	METRIC_SELF,
	METRIC_MIN,
	METRIC_AVG,
	METRIC_MAX,
	METRIC_STDDEV,
	METRIC_P50,
	METRIC_P90,
	METRIC_P99,
	METRIC_SUM,
	METRIC_OVERHEAD,
	METRIC_ERROR,
	/* The command's own: in how many runs --overhead unhooked the function. */
	METRIC_PARTIAL,
	NR_METRICS
};

/* "hits", "open", "untimed", "total_ns" and so on, then NULL. */
extern const char *const funcprof_metric_names[NR_METRICS + 1];

/* The completed calls with low_ns <= duration < high_ns. */
struct bucket {
	u64 low_ns, high_ns, count;
};

struct cpu_row {
	u32 cpu;
	u64 value[NR_METRICS];
};

/* One for each (name, module, offset), so pointers can be compared. */
struct function {
	u64 value[NR_METRICS];		/* 0 where the profile lacks the column */
	struct bucket *buckets;		/* rising, and not overlapping */
	size_t nr_buckets;
	struct cpu_row *cpus;
	size_t nr_cpus;
	size_t index;			/* in profile->symbols */
	bool has_row;			/* false for a label or a mere caller */
	bool ambiguous;			/* another row has the same name */
	bool stalled;			/* see funcprof_mark_stalls() */
	char *source;			/* "file:line" if it was looked up, from malloc() */

	/* Last, next to the strings, so that a look-up misses the cache once. */
	/* A label keeps the kernel's \ooo escapes: see funcprof_unescape(). */
	const char *name;
	/* "vmlinux" or a module; "-" for a label; "" if the profile does not say. */
	const char *module;
	u64 offset;
};

/* A node of the calling-context tree. Links are indices into profile->paths. */
struct path {
	struct function *function;
	struct function *caller;	/* holds the call instruction; NULL if unknown */
	u64 site;			/* the return address, from the start of @caller */
	u64 hits, total_ns, self_ns, sleep_ns, irq_ns, runq_ns;	/* all 0 for a label */
	u32 parent;			/* always below this path's own index */
	u32 first_child, next_sibling;	/* 0 for none; in no particular order */
	u32 depth;			/* 1 for a root */
};

struct pair {
	char *key, *value;
};

struct pairs {
	struct pair *items;
	size_t count;
};

/* One of a collector's files, or any further part of a saved profile. */
struct section {
	char *name, *text;
	const struct table_kind *kind;	/* if a descriptor has it as a table */
	struct rows rows;		/* with no columns if it is no table */
	bool is_text[FIELDS_MAX];	/* for each column; the others hold numbers, or "-" */
	struct pairs pairs;		/* if it is a collector's status */
};

struct profile {
	char *name;			/* of its file, for messages */
	u32 metrics;			/* BIT(METRIC_...) for each column that it has */
	bool stock;			/* from trace_stat: no modules and no offsets */
	bool only_sleep;		/* made from waits: its paths have no other figure */
	bool paths_have_runq;		/* older kernels and profiles lack that column */

	struct function **functions;	/* the rows of funcprof/functions */
	size_t nr_functions;
	struct function **symbols;	/* those, and labels, and mere callers */
	size_t nr_symbols;

	/*
	 * paths[1] to paths[nr_paths]. paths[0] is always there: it has no
	 * function, and the roots are its children.
	 */
	struct path *paths;
	size_t nr_paths;

	struct pairs status;		/* funcprof/status: kernel, arch, build_id, lost_... */
	struct pairs settings;		/* how it was recorded: command, host, date, ... */
	struct pairs build_ids;		/* module name -> build id in hex */

	struct section **sections;
	size_t nr_sections;

	struct slot *slots;		/* private: a hash table of the symbols */
	size_t nr_slots;
};

static inline bool funcprof_has(const struct profile *profile, enum metric metric)
{
	return profile->metrics & BIT(metric);
}

static inline bool funcprof_is_label(const struct function *function)
{
	return function->module[0] == '-' && !function->module[1];
}

/* The calls that a row's times are of. An estimate, which has an error, takes in the untimed. */
static inline u64 funcprof_completed(const u64 value[NR_METRICS])
{
	u64 left_out = value[METRIC_ERROR] ? 0 : value[METRIC_UNTIMED];

	return sub_sat(value[METRIC_HITS], add_sat(value[METRIC_OPEN], left_out));
}

/* profile.c */
__nonnull_result struct profile *funcprof_profile_new(const char *name);
void funcprof_profile_free(struct profile *profile);
DEFINE_FREE(profile, struct profile *, funcprof_profile_free(*it))
struct function *funcprof_find(const struct profile *profile, const char *name,
			       const char *module, u64 offset);
/* Finds the symbol, or adds it with no row. */
struct function *funcprof_intern(struct profile *profile, const char *name, const char *module,
				 u64 offset);
void funcprof_add_row(struct profile *profile, struct function *function);
/* Returns the new path's index. Pointers into profile->paths go stale. */
u32 funcprof_add_path(struct profile *profile, u32 parent, struct function *function);
void funcprof_add_path_figures(struct path *to, const struct path *from);
/* Sets function->ambiguous, once all rows have been added. */
void funcprof_mark_ambiguous(struct profile *profile);
/* Drops every column but those in the mask @metrics. */
void funcprof_keep_metrics(struct profile *profile, u32 metrics);
/* False for a profile of hits alone, whose time columns are absent or zero. */
bool funcprof_is_timed(const struct profile *profile);
/* Whether its times are estimates: it is of sample mode, or has such a profile merged in. */
bool funcprof_is_sampled(const struct profile *profile);
/* Whether its paths lead from a root. Those of sample mode are one call long, with a caller. */
bool funcprof_has_stacks(const struct profile *profile);
#define NO_STACKS_REASON "sample mode knows a call's caller, but not its whole path"
/* The build id of "vmlinux" or of a module, in hex; NULL if it is not known. */
const char *funcprof_build_id(const struct profile *profile, const char *module);
void funcprof_swap_sections(struct profile *a, struct profile *b);

/* NULL, or 0, for a key that is not there. */
const char *funcprof_get(const struct pairs *pairs, const char *key);
u64 funcprof_get_u64(const struct pairs *pairs, const char *key);
__printf(3, 4) void funcprof_set(struct pairs *pairs, const char *key, const char *format, ...);
/* The @words between spaces; nothing if there are none. */
void funcprof_set_list(struct pairs *pairs, const char *key, const struct strings *words);
void funcprof_unset(struct pairs *pairs, const char *key);
void funcprof_copy_pairs(struct pairs *to, const struct pairs *from);
void funcprof_pairs_free(struct pairs *pairs);
DEFINE_FREE(pairs, struct pairs, funcprof_pairs_free(it))

/* section.c */
const struct section *funcprof_section(const struct profile *profile, const char *name);
bool funcprof_has_collector_data(const struct profile *profile);

/* Whether it is of a run, or a log, in which the function profiler had no part. */
static inline bool funcprof_only_collectors(const struct profile *profile)
{
	return !profile->nr_functions && !funcprof_get(&profile->settings, "tasks") &&
	       funcprof_has_collector_data(profile);
}

/* Adds or replaces a section, and takes over @text. */
void funcprof_set_section(struct profile *profile, const char *name, char *text);
void funcprof_section_free(struct section *section);
/* From "key: value" lines, and back; or to a table of one row, with only the numbers. */
void funcprof_parse_pairs(struct pairs *pairs, const char *text);
char *funcprof_status_text(const struct pairs *status, bool as_table);

/*
 * load.c: a saved profile, or captured text of the tracefs files or of
 * trace_stat. @file may be "-" for stdin. NULL after an error.
 */
struct profile *funcprof_load(const char *file);
/* For what has just been read from the kernel, where a table with no row is no mistake. */
struct profile *funcprof_load_memory(const char *name, const void *data, size_t size);

/* save.c: by atomic rename; or into a stream, whose errors are the caller's to check. */
int funcprof_save(const struct profile *profile, const char *file);
void funcprof_write(const struct profile *profile, FILE *out);
/* gzip.c: what is written to it is all in @out after fclose(), which leaves that open. */
FILE *funcprof_open_gzip(FILE *out, bool fast);

#endif
