/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers and durations, as people type and read them. */
#ifndef FUNCPROF_UNITS_H
#define FUNCPROF_UNITS_H

#include "base/base.h"

/* Holds whatever the formatters below write. */
#define UNITS_MAX 32

/* Quietly: true if @text is nothing but a decimal number that fits. */
bool funcprof_scan_u64(const char *text, u64 *value);

/*
 * Quietly reads digits with an optional fraction, times @scale, rounded.
 * Returns what follows them, or NULL with errno set to EINVAL or ERANGE.
 */
const char *funcprof_scan_decimal(const char *text, u64 scale, u64 *value);

/* The parsers report an error that names @option, such as "--top". */
int funcprof_parse_number(const char *option, const char *text, u64 min, u64 max, u64 *value);
/* 250ns, 10us, 1.5ms, 2s, 5m or 1h. A bare number counts units of @bare_ns. */
int funcprof_parse_duration(const char *option, const char *text, u64 bare_ns, u64 *ns);
/* 10% or 10, with an optional fraction; both give 10.0. */
int funcprof_parse_percent(const char *option, const char *text, double *percent);

/* Three significant digits: "250 ns", "1.50 ms", "4295 s". Returns @buffer. */
char *funcprof_format_duration(char buffer[UNITS_MAX], u64 ns);

#endif
