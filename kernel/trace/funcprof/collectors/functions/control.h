/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files of the function profiler share. The profiler's mutex guards the settings,
 * the scope and the life of the profile.
 */
#ifndef _FUNCPROF_CONTROL_H
#define _FUNCPROF_CONTROL_H

#include "core/files.h"
#include "hook/tables/profile.h"

/* By enum funcprof_mode, with NULL at the end. */
extern const char * const funcprof_mode_names[];

/* overhead.c */
void funcprof_overhead_begin(void);
u64 funcprof_overhead_ns(void);

/* The files: settings.c, status.c, function_files.c, path_files.c and trace_stat.c. */
extern const struct funcprof_control funcprof_profiler_controls[];
int funcprof_profiler_status(struct seq_file *m, const struct funcprof_control *control);
extern const struct funcprof_view funcprof_function_views[], funcprof_path_views[];
int funcprof_stock_files_create(void);

/* The kernel's ELF notes, from the linker script. */
extern const char __start_notes[], __stop_notes[];

#endif /* _FUNCPROF_CONTROL_H */
