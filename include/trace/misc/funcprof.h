/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What funcprof's events share.
 */
#ifndef _TRACE_MISC_FUNCPROF_H
#define _TRACE_MISC_FUNCPROF_H

#include <linux/compiler_types.h>

void *funcprof_named_or_null(void *code);

/*
 * Wrap an argument of %ps, which would print the address itself once its module is
 * unloaded. __entry is "field" where the kernel prints the event. It is "REC" in the
 * format file, whose readers could not call a function.
 */
#define show_funcprof_code(code)	__PASTE(show_funcprof_code_, __entry)(code)
#define show_funcprof_code_field(code)	funcprof_named_or_null(code)
#define show_funcprof_code_REC(code)	code

#endif /* _TRACE_MISC_FUNCPROF_H */
