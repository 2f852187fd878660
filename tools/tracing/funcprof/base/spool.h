/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Holding output back, so that a reader who has stalled cannot hold up the end
 * of a run. The spool takes the place of stdout and stderr, under their own
 * descriptors. A write that a signal has interrupted is restarted by number, so
 * it goes on into the spool, whichever library made it.
 */
#ifndef FUNCPROF_SPOOL_H
#define FUNCPROF_SPOOL_H

#include "base/base.h"

/* Until this is called, the rest does nothing. */
void funcprof_spool_prepare(void);
/* From now on no write to stdout or stderr waits. A signal handler may call this. */
void funcprof_spool_begin(void);
/* Whether a write to either would wait now. A signal handler may call this too. */
bool funcprof_spool_is_needed(void);
/* As funcprof_spool_begin(), and a reader who takes nothing for a while is given up on. */
void funcprof_spool_hurry(void);
/* Hands over what is held. Unless there is a hurry, later output goes straight out again. */
int funcprof_spool_drain(void);
/* The last drain, after which output goes straight out in any case. */
int funcprof_spool_finish(void);

#endif
