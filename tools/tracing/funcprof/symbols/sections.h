/* SPDX-License-Identifier: GPL-2.0 */
/* From the places in a collector's tables to lines of source. */
#ifndef FUNCPROF_SYMBOLS_SECTIONS_H
#define FUNCPROF_SYMBOLS_SECTIONS_H

#include "profile/descriptor.h"
#include "symbols/symbols.h"

/*
 * For each of its tables' places, such as "start", adds the column start_source:
 * "file:line", or "-". Lines that were found before are kept.
 * Debug information that is missing or of another build is an error only if
 * @options says where it should be.
 */
int funcprof_add_section_sources(struct profile *profile, const struct descriptor *descriptor,
				 const struct debug_options *options);

#endif
