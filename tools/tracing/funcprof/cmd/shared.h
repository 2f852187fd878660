/* SPDX-License-Identifier: GPL-2.0 */
/* Options that several verbs take, as children for their argps. */
#ifndef FUNCPROF_SHARED_H
#define FUNCPROF_SHARED_H

#include "cmd/cmd.h"
#include "profile/folder.h"
#include "symbols/symbols.h"
#include "view/functions.h"

/* The kernel's limits on --max-memory. */
#define MEMORY_MIN_KB 16
#define MEMORY_MAX_KB 4194304

/* -f, -x and -m. Its input is a struct filter *. */
extern const struct argp funcprof_filter_argp;
/* --sort, --columns, --top, --format and the like. Its input is a struct function_view *. */
extern const struct argp funcprof_view_argp;
/* -k and --module-dir. Its input is a struct debug_options *; free its modules. */
extern const struct argp funcprof_debug_argp;
/* --since and --until. Its input is a struct time_range *. */
extern const struct argp funcprof_range_argp;

/* Adds the patterns between commas or white space; an error if there is none. */
int funcprof_parse_patterns(const char *option, const char *text, struct strings *patterns);

/* For verb->values: the columns, after an option that takes them. */
const char *const *funcprof_key_values(const char *option);

/* Refuses to send a saved profile to a terminal. */
int funcprof_check_profile_output(const char *file);
/* For a verb that prints, and saves beside that. Finds out before the run if it can. */
int funcprof_check_side_output(const char *file);

#endif
