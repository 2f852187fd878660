/* SPDX-License-Identifier: GPL-2.0 */
/* The full-screen view of top. */
#ifndef FUNCPROF_SCREEN_H
#define FUNCPROF_SCREEN_H

#include "view/functions.h"

struct screen;

/* Takes over the terminal; messages are muted until it is closed. NULL after an error. */
struct screen *funcprof_screen_open(const struct function_view *view);
void funcprof_screen_close(struct screen *screen);

/* Shows the figures of a new interval, unless paused. Takes over @interval. */
void funcprof_screen_update(struct screen *screen, struct profile *interval);
/* Handles the keys that are waiting. Returns false to quit. */
bool funcprof_screen_keys(struct screen *screen);
void funcprof_screen_resize(struct screen *screen);

#endif
