/* SPDX-License-Identifier: GPL-2.0 */
/* What to know about a profile before trusting its rows. */
#ifndef FUNCPROF_SUMMARY_H
#define FUNCPROF_SUMMARY_H

#include "profile/profile.h"
#include "view/table.h"

/* Adds a line for each way in which calls were lost, with its remedy. */
void funcprof_describe_losses(const struct profile *profile, struct strings *lines);
/* Adds lines on what was recorded, what that cost, and what the profile lacks. */
void funcprof_describe(const struct profile *profile, struct strings *lines);
/* The part of those that says what the scope left out, or why there is nothing. */
void funcprof_describe_gaps(const struct profile *profile, struct strings *lines);

/* These two print on stderr. */
void funcprof_note_gaps(const struct profile *profile);
void funcprof_warn_of_losses(const struct profile *profile);
#define SAMPLED_NOTE "Sampled: hits are exact, times are estimates; total_error is a 95% margin."
/* On stderr and only once, for output that has no room to say it. */
void funcprof_note_estimates(const struct profile *profile);
/* At the end of a run: says what a budget gave up, or that --sample would have cost less. */
void funcprof_advise_on_cost(const struct profile *profile);

/* Both kinds as "#" lines on stdout for a table; else the losses, on stderr. */
void funcprof_print_summary(const struct profile *profile, enum format format);
/* For a table's head: the status, settings, build ids and estimated slowdown. */
json_t *funcprof_summary_json(const struct profile *profile);
/* An object. With @numbers, a value that is all digits is a number. */
json_t *funcprof_pairs_json(const struct pairs *pairs, bool numbers);

/* "open [ext4]", or for vmlinux the name alone. Free it. */
char *funcprof_name_in(const char *name, const char *module);
/* The name with what tells it apart: "open [ext4] (fs/ext4/file.c:12)". Free it. */
char *funcprof_display_name(const struct function *function);

#endif
