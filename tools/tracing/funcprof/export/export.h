/* SPDX-License-Identifier: GPL-2.0 */
/* A profile in other programs' formats. */
#ifndef FUNCPROF_EXPORT_H
#define FUNCPROF_EXPORT_H

#include "export/frames.h"
#include "symbols/symbols.h"

struct export {
	const struct profile *profile;
	const struct profile *base;	/* to compare with, or NULL */
	enum weight weight;		/* one that neither profile has an obstacle to */
	char *title;
	u64 date;			/* of the recording, in seconds since 1970; or 0 */

	struct strings intervals;	/* the files that it is the sum of, if a monitor's */

	const struct debug_options *debug;	/* for the HTML report's source; NULL for none */

	/* Sentences that a reader must see before the numbers. */
	struct strings losses, notes;

	/* For Prometheus */
	u64 top;			/* how many functions; 0 for all */
	struct strings label_names, label_values;	/* to add to every series */
};

/* Fills in the losses, notes, date and any missing title. Warns of the losses on stderr. */
void funcprof_export_describe(struct export *export);
/* Adds a note, and prints it on stderr too: not every format has room for one. */
void funcprof_export_note(struct export *export, const char *text);
void funcprof_export_free(struct export *export);

/* Each returns 0, or -1 after an error. Errors of @out are the caller's to check. */
int funcprof_export_folded(const struct export *export, FILE *out);
int funcprof_export_svg(const struct export *export, FILE *out);
int funcprof_export_html(const struct export *export, FILE *out);
int funcprof_export_pprof(const struct export *export, FILE *out);
int funcprof_export_perfetto(const struct export *export, FILE *out);
int funcprof_export_prometheus(const struct export *export, FILE *out);

/* waits.c: to be drawn by WEIGHT_SLEEP. NULL after an error. */
struct profile *funcprof_waits_as_paths(const struct profile *profile);

/* Checks "NAME=VALUE" and adds it to the labels. */
int funcprof_add_label(struct export *export, const char *text);

/* What ranks functions best: self time, or else total time, or else hits. */
static inline enum metric funcprof_ranking_metric(const struct profile *profile)
{
	if (!funcprof_is_timed(profile))
		return METRIC_HITS;
	return funcprof_has(profile, METRIC_SELF) ? METRIC_SELF : METRIC_TOTAL;
}

#endif
