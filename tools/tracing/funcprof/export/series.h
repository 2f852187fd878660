/* SPDX-License-Identifier: GPL-2.0 */
/* Prometheus's text format. The names of the series, less "funcprof_", are an interface. */
#ifndef FUNCPROF_SERIES_H
#define FUNCPROF_SERIES_H

#include "export/export.h"
#include "profile/descriptor.h"

/* The series of one name: one for each row. */
struct family {
	enum metric metric;
	const char *name, *help;
};

struct writer {
	const struct export *export;
	FILE *out;
	bool labelled;		/* the line in hand has a label */
	struct strings keys;	/* the labels of a collector's rows; none for functions */
};

/* A name that ends in _total is a counter's, and any other a gauge's. */
void funcprof_put_help(struct writer *writer, const char *name, const char *help);

/* A line is its start, any labels and its end. An empty label is left out. */
void funcprof_start_line(struct writer *writer, const char *name);
void funcprof_put_label(struct writer *writer, const char *name, const char *value);
void funcprof_put_function_labels(struct writer *writer, const struct function *function);
void funcprof_end_line(struct writer *writer, u64 value, bool is_ns);

/* These write a whole family, with its help. */
void funcprof_put_single(struct writer *writer, const char *name, const char *help, u64 value,
			 bool is_ns);
void funcprof_put_family(struct writer *writer, const struct family *family,
			 struct function *const *rows, size_t count);
void funcprof_put_info(struct writer *writer);
/* Those in the @status of @collector. *@lines counts the family's lines so far. */
void funcprof_put_losses(struct writer *writer, const struct family *family,
			 const struct pairs *status, const char *collector, size_t *lines);

/* The rows of @profile, the largest @metric first. Free the array. */
struct function **funcprof_rank_by(const struct profile *profile, enum metric metric);

#endif
