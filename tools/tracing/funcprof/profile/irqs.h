/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interrupt collectors' part of a profile. Each of their files is a section:
 * funcprof/irqsoff/worst is "irqsoff_worst".
 */
#ifndef FUNCPROF_PROFILE_IRQS_H
#define FUNCPROF_PROFILE_IRQS_H

#include "profile/profile.h"
#include "profile/rows.h"

enum irq_kind { IRQ_IRQSOFF, IRQ_PREEMPTOFF, IRQ_DISPATCH, NR_IRQ_KINDS };

struct irq_kind_info {
	const char *name;		/* its folder in tracefs, and its option for record */
	const char *title;
	const char *needs;		/* the kernel's options */
	const char *tables[5];		/* NULL-ended; the first is the main one */
};

extern const struct irq_kind_info funcprof_irq_kinds[NR_IRQ_KINDS];

#define IRQ_SECTION_MAX 32

/* Returns @buffer. */
char *funcprof_irq_section(char buffer[IRQ_SECTION_MAX], enum irq_kind kind, const char *file);
/* Whether the @length bytes at @folder are a collector's name. */
bool funcprof_is_irq_folder(const char *folder, size_t length);
bool funcprof_has_irq_data(const struct profile *profile, enum irq_kind kind);
/* False, with nothing to free, if the profile has no such table. */
bool funcprof_irq_rows(const struct profile *profile, enum irq_kind kind, const char *file,
		       struct rows *rows);

/* A new profile with nothing but a status: the "key: value" lines of @text, or the collector's. */
struct profile *funcprof_parse_status(const char *text);
struct profile *funcprof_irq_status(const struct profile *profile, enum irq_kind kind);
/* Adds the columns that an older kernel lacked, with no value known. */
void funcprof_irq_add_newer_columns(struct profile *profile);
/* Adds a sentence for each kind of loss, and for each doubt. */
void funcprof_irq_losses(const struct profile *profile, enum irq_kind kind, struct strings *lines);

/*
 * The buckets of the histogram of one @row of @owners, which is the summary or
 * the handlers; for those, @which is "delay" or "run". Free *@buckets.
 */
size_t funcprof_irq_buckets(const struct rows *histograms, const struct rows *owners, size_t row,
			    const char *which, struct bucket **buckets);

#endif
