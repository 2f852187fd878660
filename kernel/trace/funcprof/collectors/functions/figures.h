/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The numbers that a function's row shows, and a compact form of them.
 */
#ifndef _FUNCPROF_FIGURES_H
#define _FUNCPROF_FIGURES_H

#include "collectors/functions/snapshot.h"

#define FUNCPROF_FIGURE_NAMES							\
	"hits open untimed total_ns sleep_ns irq_ns runq_ns self_ns min_ns "	\
	"avg_ns max_ns stddev_ns p50_ns p90_ns p99_ns sum_ns overhead_ns total_error_ns"

/* In the order of the names, which end with @cpu only where rows are of one CPU. */
union funcprof_figures {
	struct {
		u64 hits, open, untimed, total_ns, sleep_ns, irq_ns, runq_ns, self_ns, min_ns;
		u64 avg_ns, max_ns, stddev_ns, p50_ns, p90_ns, p99_ns, sum_ns, overhead_ns;
		u64 total_error_ns, cpu;
	};
	u64 all[19];
};

/* A finished row, in a tenth of the memory that a struct funcprof_row takes with its histogram. */
struct funcprof_packed_row {
	struct list_head		list;
	const struct funcprof_symbol	*symbol;
	u8				bytes[];
};

union funcprof_figures funcprof_row_figures(const struct funcprof_row *row, u32 khz);
struct funcprof_packed_row *funcprof_row_pack(const struct funcprof_row *row, u32 khz,
					      struct funcprof_arena *arena);
union funcprof_figures funcprof_row_unpack(const struct funcprof_packed_row *row);
int funcprof_packed_compare(const struct funcprof_packed_row *a,
			    const struct funcprof_packed_row *b);

#endif /* _FUNCPROF_FIGURES_H */
