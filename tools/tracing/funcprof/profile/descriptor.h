/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the command knows of a collector. A file in collectors/ describes one, and with that
 * its data is recorded, loaded, merged, compared, shown and exported.
 *
 * Each of a collector's files is a section of the profile: irqsoff/worst is "irqsoff_worst".
 * A list of columns is their names, between spaces; a table need not have them all.
 */
#ifndef FUNCPROF_DESCRIPTOR_H
#define FUNCPROF_DESCRIPTOR_H

#include "profile/profile.h"
#include "profile/trouble.h"

/* The columns NAME_total_ns, NAME_max_ns, NAME_p99_ns and so on; or total_ns, if @name is "". */
struct durations {
	const char *name;
	const char *count, *less;	/* there are as many as the first column less the second */
};

enum row_order { ORDER_BY_TOTAL, ORDER_BY_MAX, ORDER_BY_KEY };

/* A table with no @keys is part of another. Any column of numbers that has no role is a sum. */
struct table_kind {
	const char *file;
	const char *keys;		/* the columns that tell rows apart */
	const char *run_keys;		/* more such, which mean nothing in another run */
	const char *example;		/* those that describe the longest duration of the row */
	const char *text;		/* those that are text even if they hold only digits */
	const char *newer;		/* one that older kernels lack, and is then shown empty */
	const char *places;		/* return addresses, to be given their source lines */
	const char *id;			/* numbers the rows; its parts refer to that, or to @keys */
	struct durations durations[3];	/* up to two, and then an empty one */
	const char *event_ns;		/* or else each row is one event, which lasted this long */
	enum row_order order;
	const char *histograms;		/* a part: low_ns, high_ns, count, and perhaps kind */
	bool fixed_limits;		/* its buckets are the user's, too wide for percentiles */
	const char *details;		/* a part that belongs to the example */
	u64 top;			/* how many rows report prints unless told; 0 for all */
	bool minor;			/* left out of Prometheus, and of diff unless asked for */
	const char *series;		/* its name there, if not @file */
};

/* A table of the HTML report. */
struct page {
	const char *file, *title;
	const char *columns;		/* NULL for all; see view/sections.h */
	const char *sort;
	const char *durations;		/* the name of those whose histograms it draws, or NULL */
};

/* What people see of the main table, if the collector has a verb; see view/collected.h. */
struct brief {
	const char *figures, *keys;	/* columns; the one to sort by goes between them */
	struct phrase stacks[2];	/* columns of frames, each with a word to stand before it */
};

struct descriptor {
	const char *folder;		/* in funcprof/; NULL if the kernel keeps no tables of it */
	const char *prefix;		/* of its sections */
	const char *title;
	const char *needs;		/* the kernel's options */
	const char *record_help;	/* if set, record has the option --FOLDER for it */
	struct phrase defaults[8];	/* its settings, and the kernel's value for each */
	struct phrase losses[8];	/* see funcprof_describe_trouble() */
	bool needs_times;		/* it watches the calls that the profiler times */
	bool status_is_table;		/* it is saved as one row of its numbers */
	struct table_kind tables[5];	/* the main one first; an empty one last */
	struct page pages[3];		/* likewise */
	struct brief brief;
	/* Optional: a sentence about the run, to be freed; or NULL. */
	char *(*describe)(const struct profile *profile, const struct descriptor *descriptor);
};

#define FUNCPROF_DESCRIPTOR(descriptor) FUNCPROF_REGISTER(funcprof_descriptors, descriptor)

extern const struct descriptor *const __start_funcprof_descriptors[];
extern const struct descriptor *const __stop_funcprof_descriptors[];

/* The one at @index, or NULL after the last. */
static inline const struct descriptor *funcprof_descriptor(ptrdiff_t index)
{
	const struct descriptor *const *all = __start_funcprof_descriptors;

	return index < __stop_funcprof_descriptors - all ? all[index] : NULL;
}

/* The one whose folder is @folder, or NULL. */
const struct descriptor *funcprof_descriptor_in(const char *folder);
/* Whose the section @name is, or NULL. *@kind is NULL for a status. */
const struct descriptor *funcprof_descriptor_of(const char *name, const struct table_kind **kind);

#define SECTION_NAME_MAX 64
#define FILE_PATH_MAX (2 * SECTION_NAME_MAX)

/* Where one of its files is in tracefs. The text lasts until the end of the caller's block. */
#define path_of(descriptor, file) funcprof_file_path((char[FILE_PATH_MAX]) {}, descriptor, file)

/* These return @buffer. */
char *funcprof_file_path(char *buffer, const struct descriptor *descriptor, const char *file);
char *funcprof_section_name(char buffer[SECTION_NAME_MAX], const struct descriptor *descriptor,
			    const char *file);
/* The section of its status, or of one of the tables that it describes; or NULL. */
const struct section *funcprof_part(const struct profile *profile,
				    const struct descriptor *descriptor, const char *file);
/* These are empty if the profile lacks them. */
const struct rows *funcprof_part_rows(const struct profile *profile,
				      const struct descriptor *descriptor, const char *file);
const struct pairs *funcprof_part_status(const struct profile *profile,
					 const struct descriptor *descriptor);

static inline bool funcprof_has_data(const struct profile *profile,
				     const struct descriptor *descriptor)
{
	return funcprof_part(profile, descriptor, descriptor->tables->file);
}

/* "Interrupts off: watched for 2.00 s, by the tsc clock at 2100000 kHz", or NULL. Free it. */
char *funcprof_describe_run(const struct profile *profile, const struct descriptor *descriptor);
/* Adds a sentence for each kind of loss, and for each doubt. */
void funcprof_collector_losses(const struct profile *profile, const struct descriptor *descriptor,
			       struct strings *lines);
void funcprof_warn_of_collector(const struct profile *profile, const struct descriptor *descriptor);

#endif
