/* SPDX-License-Identifier: GPL-2.0 */
/* What signals do to a run: they end it in good order, even while it is stalled or stopped. */
#ifndef FUNCPROF_SIGNALS_H
#define FUNCPROF_SIGNALS_H

#include <sys/types.h>

#include "base/base.h"

u64 funcprof_now_ns(void);
u64 funcprof_own_cpu_ns(void);

/*
 * From here on, a signal that would end the program ends only the run. A crash,
 * or exit(), first puts tracefs back.
 */
void funcprof_signals_catch(void);
/* fork(). The child has the signals as they were, and its exit ends the run. */
pid_t funcprof_signals_fork(void);
/*
 * The run ends at this time, or with U64_MAX never. If we are stopped then, we are
 * continued. Before it has @started, that is only how long a reader may hold it up.
 */
void funcprof_signals_set_deadline(u64 ns, bool started);
/* The run is over: nothing may wait for a reader or a terminal until the next call. */
void funcprof_signals_end_run(void);
/* Once tracefs is put back: hands over the output that was held since the run ended. */
int funcprof_signals_resume_output(void);
/* Once tracefs is put back: signals act as they did at first. */
void funcprof_signals_release(void);

/* Sleeps for up to @ns, or until a signal. Returns whether @fd, which may be -1, has input. */
bool funcprof_signals_doze(u64 ns, int fd);
/* The first signal that asked for the end, or 0. */
int funcprof_end_signal(void);
/* Whether the terminal has changed its size since the last call. */
bool funcprof_was_resized(void);

#endif
