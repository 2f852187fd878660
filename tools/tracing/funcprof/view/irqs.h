/* SPDX-License-Identifier: GPL-2.0 */
/* The interrupt collectors' tables, for people and for programs. */
#ifndef FUNCPROF_VIEW_IRQS_H
#define FUNCPROF_VIEW_IRQS_H

#include "profile/irqs.h"
#include "view/table.h"

#define PICKS_MAX 16

/* A column of one of a collector's tables, and what to call it if not that. */
struct pick {
	const char *column, *title;
	enum cell_type type;
};

#define PICK_TEXT(name) { name, NULL, CELL_TEXT }
#define PICK_COUNT(name) { name, NULL, CELL_COUNT }
#define PICK_DURATION(name) { name, NULL, CELL_DURATION }
#define PICK_DURATION_AS(name, title) { name, title, CELL_DURATION }

/* Some columns of such a table. A column that it lacks is missing in every row. */
struct picked {
	struct table table;
	struct rows rows;

	/* private */
	const struct pick *picks;
	struct column columns[PICKS_MAX];
	char *text;
};

/* These end with an empty one. */
extern const struct pick funcprof_summary_picks[], funcprof_worst_picks[], funcprof_stack_picks[];

/* False, with nothing to free, if the profile has no such table. */
bool funcprof_pick(struct picked *picked, const struct profile *profile, enum irq_kind kind,
		   const char *file, const struct pick *picks);
void funcprof_picked_free(struct picked *picked);

/* "Interrupts off for 2.00 s, by the tsc clock at 2100000 kHz". Free it. */
char *funcprof_describe_irq_run(const struct profile *profile, enum irq_kind kind);

/* On stdout: the table @file, or if that is NULL what matters most. */
int funcprof_print_irq_data(const struct profile *profile, enum irq_kind kind, const char *file,
			    enum format format);

#endif
