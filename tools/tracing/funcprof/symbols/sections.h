/* SPDX-License-Identifier: GPL-2.0 */
/* From the places in the interrupt collectors' tables to lines of source. */
#ifndef FUNCPROF_SYMBOLS_SECTIONS_H
#define FUNCPROF_SYMBOLS_SECTIONS_H

#include "profile/irqs.h"
#include "symbols/symbols.h"

/*
 * Gives the worst sections the columns start_source and end_source, and their
 * stacks frame_source: "file:line", or "-". Lines that were found before are kept.
 * Debug information that is missing or of another build is an error only if
 * @options says where it should be.
 */
int funcprof_add_section_sources(struct profile *profile, enum irq_kind kind,
				 const struct debug_options *options);

#endif
