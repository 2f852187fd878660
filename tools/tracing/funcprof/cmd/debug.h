/* SPDX-License-Identifier: GPL-2.0 */
/* The options that say where debug information is. */
#ifndef FUNCPROF_CMD_DEBUG_H
#define FUNCPROF_CMD_DEBUG_H

#include "cmd/cmd.h"
#include "symbols/symbols.h"

/* -k and --module-dir. Its input is a struct debug_options *; free its modules. */
extern const struct argp funcprof_debug_argp;

#endif
