/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Printing rows without printf, which would be most of the cost of reading.
 */
#ifndef _FUNCPROF_FORMAT_H
#define _FUNCPROF_FORMAT_H

#include <linux/string_helpers.h>

#include "lib/stats.h"
#include "lib/symbols.h"

struct seq_file;

/* For string_escape_str(), for text that is to stay one field of a row. */
#define FUNCPROF_ESCAPE_FLAGS	(ESCAPE_OCTAL | ESCAPE_NAP | ESCAPE_APPEND)
#define FUNCPROF_ESCAPED	" ;\\"

/* Room for all of a trace_stat row but the name itself. */
#define FUNCPROF_STAT_ROOM	192

size_t funcprof_format_stat(char *buffer, const char *name, size_t length, u64 hits,
			    const struct funcprof_moments *times, u32 khz);

void funcprof_put_symbol(struct seq_file *m, const struct funcprof_symbol *symbol);
void funcprof_put_number(struct seq_file *m, u64 number);
void funcprof_put_ticks(struct seq_file *m, u64 ticks, u32 khz);
void funcprof_put_durations(struct seq_file *m, const struct funcprof_summary *summary, u32 khz);

#endif /* _FUNCPROF_FORMAT_H */
