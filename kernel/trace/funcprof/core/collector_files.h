/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tracefs files of the interrupt collectors: what they have in common.
 */
#ifndef _FUNCPROF_IRQ_COLLECTOR_FILES_H
#define _FUNCPROF_IRQ_COLLECTOR_FILES_H

#include "core/collector.h"
#include "core/files.h"
#include "core/format.h"

/* In the cpu column: the row is of all CPUs. */
#define FUNCPROF_ALL_CPUS	(-1)

/**
 * struct funcprof_irq_table - a file of rows
 * @name: the file's name
 * @header: its first line
 * @take: fills in the snapshot from a collector that has a run, under funcprof_irq_mutex
 * @show: prints a row
 */
struct funcprof_irq_table {
	const char	*name;
	const char	*header;
	int		(*take)(struct funcprof_snapshot *snapshot,
				struct funcprof_irq_collector *collector);
	void		(*show)(struct seq_file *m, const struct funcprof_snapshot *snapshot,
				const void *row);
};

/* Make the collector's folder, with the common files and these. Both lists end empty. */
int funcprof_irq_create_files(struct funcprof_irq_collector *collector,
			      const struct funcprof_control *controls,
			      const struct funcprof_irq_table *tables);

/* Whose file @control is. */
struct funcprof_irq_collector *funcprof_irq_owner(const struct funcprof_control *control);
int funcprof_irq_refuse_busy(const struct funcprof_control *control, const char *text);

int funcprof_irq_reserve_rows(struct funcprof_snapshot *snapshot, size_t most);
void funcprof_irq_put_text(struct seq_file *m, const char *text);
void funcprof_irq_put_spread(struct seq_file *m, const struct funcprof_summary *summary, u32 khz);

#endif /* _FUNCPROF_IRQ_COLLECTOR_FILES_H */
